about: When the owner needs its CPU, revocable work pauses and loses nothing.
queues: {a: {}}
nodes:
  - {name: n, resources: {cpu: 4}}
jobs:
  - {name: owner, queue: a, resources: {cpu: 4}, uses: {cpu: 0}}
  - {name: filler, at: 10s, queue: a, tier: revocable, resources: {cpu: 3}, runtime: 100s}
changes:
  - {at: 50s, uses: {owner: {cpu: 4}}}
  - {at: 150s, uses: {owner: {cpu: 0}}}
until: 5m
expect:
  - {at: 209s, running: {owner: 1, filler: 1}}
  - {at: 210s, running: {owner: 1}, preempted: {}}
