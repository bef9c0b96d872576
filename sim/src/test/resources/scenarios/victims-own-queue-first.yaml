about: A queue that is over its guarantee takes its own lower ranks before another's borrowers.
preemption: {fair_share_timeout: never}
queues:
  a: {guarantee: {cpu: 1}}
  b: {}
nodes:
  - {name: n, resources: {cpu: 2}}
jobs:
  - {name: old, queue: a, resources: {cpu: 1}}
  - {name: young, at: 50s, queue: b, resources: {cpu: 1}}
  - {name: high, at: 60s, queue: a, resources: {cpu: 1}, priority: 1}
until: 10m
expect:
  - {preempted: {old: 1}, running: {young: 1, high: 1}}
