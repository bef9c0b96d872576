about: Of two jobs with one time limit the narrow one goes first, and after three days nothing overtakes.
queues: {a: {policy: short_first}}
nodes:
  - {name: n, resources: {cpu: 16}}
jobs:
  - {name: busy, queue: a, resources: {cpu: 16}, runtime: 4d}
  - {name: unlimited, at: 1s, queue: a, resources: {cpu: 16}, runtime: 1h}
  - {name: wide, at: 1m, queue: a, resources: {cpu: 16}, runtime: 1h, time_limit: 1h}
  - {name: narrow, at: 1h, queue: a, resources: {cpu: 1}, runtime: 1h, time_limit: 1h}
  - {name: late, at: 3d1m, queue: a, resources: {cpu: 16}, runtime: 1m, time_limit: 1m}
expect:
  - {started: {narrow: 4d, wide: 4d1h, unlimited: 4d2h, late: 4d3h}}
