about: A task placed and displaced in one pass is never launched.
preemption: {fair_share_timeout: never}
queues:
  a: {guarantee: {cpu: 1}}
  b: {guarantee: {cpu: 1}, weight: 0}
nodes:
  - {name: n, resources: {cpu: 2}}
jobs:
  # Queue b's first job is not covered, so a is served first, and twice.
  - {name: borrower, queue: a, count: 2, resources: {cpu: 1}}
  - {name: wide, queue: b, resources: {cpu: 2}, priority: 1}
  - {name: owner, queue: b, resources: {cpu: 1}}
until: 1m
expect:
  - {running: {borrower: 1, owner: 1}, preempted: {}}
