about: A queue stops asking once the rest of its fair share is less than a task.
queues: {a: {}, b: {}}
nodes:
  - {name: n, resources: {cpu: 33}}
jobs:
  - {name: a, queue: a, count: 11, resources: {cpu: 3}}
  - {name: b, at: 10s, queue: b, count: 11, resources: {cpu: 3}}
until: 10m
expect:
  - {running: {a: 6, b: 5}, jmx: {b: {FairPreemptionAskCpuVcores: 0}}}
