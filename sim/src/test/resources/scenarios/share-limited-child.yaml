about: A share that a limit below keeps a parent from using goes to the others.
preemption: {fair_share_timeout: 0s, fair_share_threshold: 1.0}
queues:
  p/capped: {limit: {cpu: 1}}
  b: {}
  c: {}
nodes:
  - {name: n, resources: {cpu: 9}}
jobs:
  - {name: p, queue: p/capped, count: 9, resources: {cpu: 1}}
  - {name: b, queue: b, count: 9, resources: {cpu: 1}}
  - {name: c, at: 10s, queue: c, count: 9, resources: {cpu: 1}}
until: 10m
expect:
  - {running: {p: 1, b: 4, c: 4}}
