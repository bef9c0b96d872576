about: Nothing is taken until the whole gang can be placed.
queues:
  a: {guarantee: {gpu: 8}}
  b: {}
  c: {preemption: {min_runtime: 5m}}
nodes:
  - {name: n, count: 2, resources: {gpu: 4}}
jobs:
  - {name: b1, at: 0s, queue: b, resources: {gpu: 4}}
  - {name: c1, at: 0s, queue: c, resources: {gpu: 4}}
  - {name: gang, at: 10s, queue: a, count: 2, resources: {gpu: 4}, gang: true}
until: 10m
expect:
  - {at: 299s, preempted: {}}
  - {started: {gang: 300s}, preempted: {b1: 1, c1: 1}}
