about: The room that a gang victim leaves on other nodes is counted.
queues:
  a: {}
nodes:
  - {name: n, count: 3, resources: {gpu: 4}}
jobs:
  - {name: gang, at: 0s, queue: a, count: 2, resources: {gpu: 4}, gang: true}
  - {name: single, at: 1s, queue: a, resources: {gpu: 4}}
  - {name: high, at: 10s, queue: a, count: 2, resources: {gpu: 4}, priority: 10, gang: true}
until: 10m
expect:
  - {preempted: {gang: 2}, running: {single: 1, high: 2}}
