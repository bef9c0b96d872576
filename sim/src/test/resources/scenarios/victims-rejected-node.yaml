about: Tasks on a node that cannot be cleared are left alone.
queues:
  a: {}
nodes:
  - {name: n1, resources: {gpu: 4}}
  - {name: n2, resources: {gpu: 4}}
jobs:
  - {name: v2, at: 0s, queue: a, resources: {gpu: 4}, constraints: {node: n2}}
  - {name: keep, at: 0s, queue: a, resources: {gpu: 2}, priority: 20, constraints: {node: n1}}
  - {name: v1, at: 5s, queue: a, resources: {gpu: 2}, constraints: {node: n1}}
  - {name: high, at: 10s, queue: a, resources: {gpu: 4}, priority: 10}
until: 10m
expect:
  - {preempted: {v2: 1}}
