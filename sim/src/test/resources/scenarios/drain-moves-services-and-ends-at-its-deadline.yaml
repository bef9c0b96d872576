about: A drain moves a service at once, and lets batch tasks run until its deadline.
nodes:
  - {name: old, resources: {cpu: 4}}
  - {name: spare, resources: {cpu: 16}}
jobs:
  - {name: filler, resources: {cpu: 16}, runtime: 30m}
  - {name: web, kind: service, count: 2, min_available: 1, resources: {cpu: 1}}
  - {name: batch, count: 2, resources: {cpu: 1}}
changes:
  - {at: 1h, drain: old, deadline: 30m}
expect:
  - {at: 61m, preempted: {web: 2}, running: {web: 2, batch: 2}}
  - {at: 91m, preempted: {web: 2, batch: 2}, running: {web: 2, batch: 2}, reasons: [drain]}
