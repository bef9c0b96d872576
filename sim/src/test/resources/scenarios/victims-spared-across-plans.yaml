about: A small victim is spared when a later task's large one makes room for both.
queues:
  a: {guarantee: {cpu: 2}}
  b: {}
nodes:
  - {name: n, resources: {cpu: 3}}
jobs:
  - {name: large, queue: b, resources: {cpu: 2}}
  - {name: small, at: 50s, queue: b, resources: {cpu: 1}}
  - {name: owner, at: 60s, queue: a, count: 2, resources: {cpu: 1}}
until: 10m
expect:
  - {preempted: {large: 1}, running: {small: 1, owner: 2}}
