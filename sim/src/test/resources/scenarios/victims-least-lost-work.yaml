about: The task with the latest checkpoint goes.
queues:
  a: {}
nodes:
  - {name: n, count: 2, resources: {gpu: 4}}
jobs:
  - {name: saves, at: 0s, queue: a, resources: {gpu: 4}, checkpoint_every: 450s}
  - {name: young, at: 200s, queue: a, resources: {gpu: 4}}
  - {name: high, at: 500s, queue: a, resources: {gpu: 4}, priority: 10}
until: 10m
expect:
  - {preempted: {saves: 1}}
