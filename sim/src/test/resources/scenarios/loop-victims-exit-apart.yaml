about: The first victim to exit does not retake its room while the second is still stopping.
preemption: {grace: 2m}
queues:
  a: {guarantee: {gpu: 8}}
  b: {}
  c: {}
nodes:
  - {name: n, resources: {gpu: 8}}
jobs:
  - {name: b1, at: 0s, queue: b, resources: {gpu: 4}, exits_after: 1s}
  - {name: c1, at: 0s, queue: c, resources: {gpu: 4}, exits_after: 60s}
  - {name: a1, at: 10s, queue: a, resources: {gpu: 8}}
until: 10m
expect:
  - {at: 40s, running: {c1: 1}}
  - {started: {a1: 70s}, preempted: {b1: 1, c1: 1}}
