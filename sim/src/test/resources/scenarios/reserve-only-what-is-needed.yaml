about: A long job may use the room that the reserved one will not need.
queues: {a: {}}
nodes:
  - {name: n, resources: {cpu: 10}}
jobs:
  - {name: first, queue: a, resources: {cpu: 6}, runtime: 100s, time_limit: 100s}
  - {name: big, at: 10s, queue: a, resources: {cpu: 8}}
  - {name: long, at: 20s, queue: a, count: 4, resources: {cpu: 1}}
until: 5m
expect:
  - {at: 50s, running: {first: 1, long: 2}}
  - {started: {big: 100s}}
