about: Room that a cancelled task is leaving is used before anything is taken.
queues:
  a: {guarantee: {gpu: 4}}
  b: {}
nodes:
  - {name: n, count: 2, resources: {gpu: 4}}
jobs:
  - {name: b1, at: 0s, queue: b, resources: {gpu: 4}, exits_after: 30s}
  - {name: b2, at: 0s, queue: b, resources: {gpu: 4}, exits_after: 30s}
  - {name: a1, at: 10s, queue: a, resources: {gpu: 4}}
changes:
  - {at: 9s, cancel: b1}
until: 10m
expect:
  - {preempted: {}, started: {a1: 39s}}
