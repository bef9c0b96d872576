about: The claimant's own queue says how long the top of its side must have been short.
queues:
  a/eager: {preemption: {fair_share_timeout: 20s}}
  b: {}
nodes:
  - {name: n, resources: {cpu: 2}}
jobs:
  - {name: b, queue: b, count: 2, resources: {cpu: 1}}
  - {name: eager, at: 10s, queue: a/eager, resources: {cpu: 1}}
until: 10m
expect:
  - {started: {eager: 30s}}
