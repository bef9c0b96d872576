about: Revocable tasks fill what a service leaves unused, and only as many go as must when it grows.
queues: {web: {guarantee: {cpu: 8, memory: 20Gi}}, batch: {}}
nodes:
  - {name: n, resources: {cpu: 8, memory: 20Gi}}
jobs:
  - {name: service, queue: web, tier: production, resources: {cpu: 8, memory: 20Gi}, uses: {cpu: 1, memory: 2Gi}}
  - {name: old, at: 10s, queue: batch, tier: revocable, count: 2, resources: {cpu: 1, memory: 4Gi}}
  - {name: young, at: 60s, queue: batch, tier: revocable, count: 4, resources: {cpu: 1, memory: 4Gi}}
changes:
  - {at: 100s, uses: {service: {cpu: 1, memory: 9Gi}}}
until: 5m
expect:
  - {at: 99s, running: {service: 1, old: 2, young: 2}}
  - {running: {service: 1, old: 2}, preempted: {young: 2}, reasons: [qos]}
