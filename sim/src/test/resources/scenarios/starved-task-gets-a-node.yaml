about: Without time limits, a node is drained for a task once it has starved.
queues: {a: {}}
nodes:
  - {name: n, count: 4, resources: {cpu: 2}}
jobs:
  - {name: odd, queue: a, count: 4, resources: {cpu: 1.5}, runtime: 5m}
  - {name: even, queue: a, count: 4, resources: {cpu: 0.5}, runtime: 2m}
  - {name: big, at: 10s, queue: a, resources: {cpu: 2}}
  - {name: stream, at: 20s, queue: a, count: 5000, resources: {cpu: 0.5}, runtime: 7m}
until: 1h
expect:
  - {at: 30m, running: {stream: 16}}
  - {at: 37m, running: {big: 1, stream: 12}}
