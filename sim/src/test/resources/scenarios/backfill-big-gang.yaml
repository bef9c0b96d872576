about: A large gang starts on time behind a stream of small jobs, which fill the gaps.
queues:
  a: {}
nodes:
  - {name: n, count: 4, resources: {gpu: 8}}
jobs:
  - {name: r100, at: 0s, queue: a, resources: {gpu: 8}, runtime: 100s, time_limit: 100s}
  - {name: r200, at: 0s, queue: a, resources: {gpu: 8}, runtime: 200s, time_limit: 200s}
  - {name: r300, at: 0s, queue: a, resources: {gpu: 8}, runtime: 300s, time_limit: 300s}
  - {name: r400, at: 0s, queue: a, resources: {gpu: 8}, runtime: 400s, time_limit: 400s}
  - {name: big, at: 10s, queue: a, count: 4, resources: {gpu: 8}, gang: true}
  - {name: small, at: 20s, queue: a, count: 20, resources: {gpu: 8}, runtime: 140s, time_limit: 140s}
until: 10m
expect:
  - {at: 250s, running: {r300: 1, r400: 1, small: 2}}
  - {started: {big: 400s}, preempted: {}}
