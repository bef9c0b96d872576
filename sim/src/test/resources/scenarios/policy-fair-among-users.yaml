about: Under the fair policy, users of one queue share it evenly.
queues: {a: {policy: fair}}
nodes:
  - {name: n, resources: {cpu: 6}}
jobs:
  - {name: one, queue: a, user: first, count: 10, resources: {cpu: 1}}
  - {name: more, queue: a, user: first, count: 10, resources: {cpu: 1}}
  - {name: two, queue: a, user: second, count: 10, resources: {cpu: 1}}
until: 1m
expect:
  - {running: {one: 3, two: 3}}
