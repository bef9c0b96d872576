about: Weight 0 gets its guarantee and an equal part of what the others leave.
queues:
  a: {}
  y: {weight: 0, guarantee: {cpu: 1}}
  z: {weight: 0}
nodes:
  - {name: n, resources: {cpu: 10}}
jobs:
  - {name: y, queue: y, count: 10, resources: {cpu: 1}}
  - {name: z, queue: z, count: 10, resources: {cpu: 1}}
  - {name: a, queue: a, count: 6, resources: {cpu: 1}}
until: 10m
expect:
  - {running: {a: 6, y: 2, z: 2}, preempted: {}}
