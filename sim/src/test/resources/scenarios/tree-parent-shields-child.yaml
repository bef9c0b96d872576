about: A child that borrows inside its parent's guarantee is safe from outsiders.
preemption: {fair_share_timeout: never}
queues:
  a: {guarantee: {cpu: 8}}
  a/one: {guarantee: {cpu: 2}}
  a/two: {guarantee: {cpu: 6}}
  b: {guarantee: {cpu: 3}}
  c: {guarantee: {cpu: 2}}
nodes:
  - {name: n, resources: {cpu: 13}}
jobs:
  - {name: b1, at: 0s, queue: b, count: 9, resources: {cpu: 1}}
  - {name: one, at: 20s, queue: a/one, count: 4, resources: {cpu: 1}}
  - {name: c1, at: 30s, queue: c, count: 2, resources: {cpu: 1}}
until: 10m
expect:
  - {preempted: {b1: 2}, running: {one: 4, b1: 7, c1: 2}}
