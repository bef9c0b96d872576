about: A queue far under its share waits out the timeout, and then claims all of it.
queues: {a: {}, b: {}}
nodes:
  - {name: n, resources: {cpu: 20}}
jobs:
  - {name: a, queue: a, count: 20, resources: {cpu: 1}}
  - {name: b, at: 10s, queue: b, count: 20, resources: {cpu: 1}}
until: 10m
expect:
  - {at: 129s, preempted: {}}
  - {started: {b: 130s}, running: {a: 10, b: 10}, reasons: [fair_share]}
