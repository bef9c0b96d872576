about: Reserved room goes to another queue's covered task.
queues:
  a: {}
  b: {guarantee: {cpu: 2}}
nodes:
  - {name: n, resources: {cpu: 4}}
jobs:
  - {name: first, queue: a, resources: {cpu: 2}, runtime: 100s, time_limit: 100s}
  - {name: big, at: 10s, queue: a, resources: {cpu: 4}}
  - {name: owner, at: 20s, queue: b, resources: {cpu: 2}}
until: 5m
expect:
  - {started: {owner: 20s}, preempted: {}}
