about: Huge weights behave like small ones.
preemption: {fair_share_timeout: 0s, fair_share_threshold: 1.0}
queues:
  a: {weight: 10000000}
  b: {weight: 10000000}
nodes:
  - {name: n, resources: {cpu: 8}}
jobs:
  - {name: a1, at: 0s, queue: a, count: 8, resources: {cpu: 1}}
  - {name: b1, at: 10s, queue: b, count: 8, resources: {cpu: 1}}
until: 10m
expect:
  - {preempted: {a1: 4}, running: {a1: 4, b1: 4}, reasons: [fair_share]}
