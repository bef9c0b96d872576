about: A limit in per cent shrinks with the cluster, stops new starts, and kills nothing.
queues: {a: {limit: {cpu: 50%}}}
nodes:
  - {name: keep, resources: {cpu: 4}}
  - {name: spare, resources: {cpu: 4}}
jobs:
  - {name: a, queue: a, count: 9, resources: {cpu: 1}, runtime: 60s, constraints: {node: keep}}
changes:
  - {at: 10s, node_down: spare}
until: 90s
expect:
  - {at: 30s, running: {a: 4}}
  - {running: {a: 2}}
