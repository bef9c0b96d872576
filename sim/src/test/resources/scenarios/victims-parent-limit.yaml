about: When a parent's limit binds, victims come from under that parent.
preemption: {fair_share_timeout: 0s, fair_share_threshold: 1.0}
queues:
  p: {limit: {cpu: 4}}
  p/one: {}
  p/two: {}
  q: {}
  r: {}
nodes:
  - {name: n, resources: {cpu: 14}}
jobs:
  - {name: p1, at: 0s, queue: p/one, count: 4, resources: {cpu: 1}}
  - {name: q1, at: 1s, queue: q, count: 4, resources: {cpu: 1}}
  - {name: r1, at: 2s, queue: r, count: 6, resources: {cpu: 1}}
  - {name: p2, at: 10s, queue: p/two, count: 2, resources: {cpu: 1}}
until: 10m
expect:
  - {preempted: {p1: 2}, running: {p1: 2, p2: 2, q1: 4, r1: 6}}
