about: A job starts when the one that it follows has ended as asked, and never if that cannot be.
queues: {a: {limit: {cpu: 4}}}
nodes:
  - {name: n, resources: {cpu: 4}}
jobs:
  - {name: late, at: 1h, queue: a, resources: {cpu: 1}, after: [first]}
  - {name: huge, queue: a, resources: {cpu: 8}}
  - {name: first, queue: a, resources: {cpu: 1}, runtime: 10m}
  - {name: second, queue: a, resources: {cpu: 1}, after: [first]}
  - {name: orphan, queue: a, resources: {cpu: 1}, after: [huge]}
expect:
  - {started: {first: 0s, second: 10m, late: 1h}, rejected: [huge, orphan]}
