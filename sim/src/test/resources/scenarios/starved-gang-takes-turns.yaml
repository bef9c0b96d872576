about: A gang that needs the whole cluster does not idle it for ever behind an endless task.
queues: {a: {}}
nodes:
  - {name: n, count: 4, resources: {cpu: 1}}
jobs:
  - {name: endless, queue: a, resources: {cpu: 1}}
  - {name: gang, at: 10s, queue: a, count: 4, resources: {cpu: 1}, gang: true}
  - {name: stream, at: 20s, queue: a, count: 5000, resources: {cpu: 1}, runtime: 5m}
until: 3h
expect:
  - {at: 1h, running: {endless: 1}}
  - {at: 2h, running: {endless: 1, stream: 3}}
