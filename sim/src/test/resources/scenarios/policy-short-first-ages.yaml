about: Short jobs go first, until a long one has waited six times its time limit.
queues: {a: {policy: short_first}}
nodes:
  - {name: n, resources: {cpu: 1}}
jobs:
  - {name: busy, queue: a, resources: {cpu: 1}, runtime: 1h, time_limit: 1h}
  - {name: long, at: 1s, queue: a, resources: {cpu: 1}, runtime: 10m, time_limit: 10m}
  - {name: short, at: 53m, queue: a, resources: {cpu: 1}, runtime: 1m, time_limit: 1m}
  - {name: late, at: 55m, queue: a, resources: {cpu: 1}, runtime: 1m, time_limit: 1m}
expect:
  - {started: {short: 60m, long: 61m, late: 71m}}
