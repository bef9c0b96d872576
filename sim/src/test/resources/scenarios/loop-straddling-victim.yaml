about: A task that straddles its guarantee is borrowing, and does not win the room back.
preemption: {fair_share_timeout: 0s, fair_share_threshold: 1.0}
queues:
  a: {guarantee: {cpu: 3}}
  b: {guarantee: {cpu: 5}}
nodes:
  - {name: n, resources: {cpu: 8}}
jobs:
  - {name: a1, at: 0s, queue: a, resources: {cpu: 4}}
  - {name: b1, at: 0s, queue: b, resources: {cpu: 1}}
  - {name: b2, at: 10s, queue: b, resources: {cpu: 4}}
until: 10m
expect:
  - {preempted: {a1: 1}, running: {b1: 1, b2: 1}}
