about: A preempted task does again only the work since its last checkpoint.
queues: {a: {}}
nodes:
  - {name: n, resources: {cpu: 1}}
jobs:
  - {name: saves, queue: a, resources: {cpu: 1}, runtime: 100s, checkpoint_every: 30s}
  - {name: high, at: 70s, queue: a, resources: {cpu: 1}, priority: 1, runtime: 10s}
  - {name: after, at: 71s, queue: a, resources: {cpu: 1}}
until: 5m
expect:
  - {started: {after: 120s}, preempted: {saves: 1}}
