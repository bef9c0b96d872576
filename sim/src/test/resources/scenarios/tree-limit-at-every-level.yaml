about: Children within their own limits do not exceed the parent's.
preemption: {enabled: false}
queues:
  p: {limit: {cpu: 4}}
  p/one: {limit: {cpu: 4}}
  p/two: {limit: {cpu: 4}}
nodes:
  - {name: n, resources: {cpu: 16}}
jobs:
  - {name: one, at: 0s, queue: p/one, count: 2, resources: {cpu: 2}}
  - {name: two, at: 10s, queue: p/two, resources: {cpu: 2}}
until: 10m
expect:
  - {running: {one: 2}}
