about: Nothing is taken when tasks finish fast enough.
preemption: {fair_share_timeout: 60s, fair_share_threshold: 1.0}
queues:
  a: {}
  b: {}
nodes:
  - {name: n, resources: {cpu: 10}}
jobs:
  - {name: a1, at: 0s, queue: a, resources: {cpu: 1}, runtime: 10s}
  - {name: a2, at: 0s, queue: a, resources: {cpu: 1}, runtime: 20s}
  - {name: a3, at: 0s, queue: a, resources: {cpu: 1}, runtime: 30s}
  - {name: a4, at: 0s, queue: a, resources: {cpu: 1}, runtime: 40s}
  - {name: a5, at: 0s, queue: a, resources: {cpu: 1}, runtime: 50s}
  - {name: a6, at: 0s, queue: a, resources: {cpu: 1}, runtime: 60s}
  - {name: a7, at: 0s, queue: a, resources: {cpu: 1}, runtime: 70s}
  - {name: a8, at: 0s, queue: a, resources: {cpu: 1}, runtime: 80s}
  - {name: a9, at: 0s, queue: a, resources: {cpu: 1}, runtime: 90s}
  - {name: a10, at: 0s, queue: a, resources: {cpu: 1}, runtime: 100s}
  - {name: backlog, at: 1s, queue: a, count: 20, resources: {cpu: 1}}
  - {name: b1, at: 5s, queue: b, count: 5, resources: {cpu: 1}}
until: 10m
expect:
  - {preempted: {}, running: {backlog: 5, b1: 5}}
