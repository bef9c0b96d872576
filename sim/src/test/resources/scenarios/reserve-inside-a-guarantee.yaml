about: A queue's own covered tasks do not starve the large job ahead of them.
queues:
  a: {guarantee: {cpu: 4}}
nodes:
  - {name: n, resources: {cpu: 4}}
jobs:
  - {name: first, queue: a, resources: {cpu: 2}, runtime: 100s, time_limit: 100s}
  - {name: big, at: 10s, queue: a, resources: {cpu: 4}}
  - {name: small, at: 20s, queue: a, count: 20, resources: {cpu: 2}, runtime: 90s, time_limit: 90s}
until: 10m
expect:
  - {started: {big: 100s}}
