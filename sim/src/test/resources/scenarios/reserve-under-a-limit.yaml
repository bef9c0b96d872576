about: Small jobs do not keep a large one out by refilling their queue's limit.
queues:
  a: {limit: {cpu: 4}}
nodes:
  - {name: n, resources: {cpu: 16}}
jobs:
  - {name: early, queue: a, resources: {cpu: 2}, runtime: 60s, time_limit: 60s}
  - {name: late, queue: a, resources: {cpu: 2}, runtime: 90s, time_limit: 90s}
  - {name: big, at: 10s, queue: a, resources: {cpu: 4}}
  - {name: small, at: 20s, queue: a, count: 20, resources: {cpu: 2}, runtime: 60s, time_limit: 60s}
until: 10m
expect:
  - {started: {big: 90s, small: never}}
