about: The victim's backlog does not take the freed room.
queues:
  a: {guarantee: {gpu: 4}}
  b: {}
nodes:
  - {name: n, count: 3, resources: {gpu: 4}}
jobs:
  - {name: b1, at: 0s, queue: b, count: 24, resources: {gpu: 1}, exits_after: 5s}
  - {name: a1, at: 10s, queue: a, count: 4, resources: {gpu: 1}}
until: 10m
expect:
  - {preempted: {b1: 4}, running: {a1: 4, b1: 8}, started: {a1: 15s}}
