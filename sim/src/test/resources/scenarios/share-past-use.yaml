about: Past use decides who is served first, and preempts nobody.
preemption: {fair_share_timeout: never}
queues:
  p: {usage_half_life: 1h}
  p/heavy: {}
  p/light: {}
nodes:
  - {name: n, resources: {cpu: 4}}
jobs:
  - {name: before, queue: p/heavy, count: 4, resources: {cpu: 1}, runtime: 1h}
  - {name: heavy, at: 1h, queue: p/heavy, count: 4, resources: {cpu: 1}}
  - {name: light, at: 1h, queue: p/light, count: 4, resources: {cpu: 1}}
until: 10h
expect:
  - {running: {light: 4}, preempted: {}}
