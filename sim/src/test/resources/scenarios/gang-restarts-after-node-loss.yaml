about: When one member's node dies, the rest stop and the gang starts again whole.
queues: {a: {}}
nodes:
  - {name: n, count: 3, resources: {gpu: 4}}
jobs:
  - {name: gang, queue: a, count: 2, resources: {gpu: 4}, gang: true, exits_after: 10s}
changes:
  - {at: 60s, node_down: n-0}
until: 10m
expect:
  - {at: 65s, running: {gang: 1}}
  - {at: 70s, running: {gang: 2}, preempted: {}}
