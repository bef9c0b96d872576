about: A task without GPUs stays off the GPU node, and small GPU tasks share one.
queues: {a: {}}
nodes:
  - {name: gpu, count: 2, resources: {cpu: 8, gpu: 4}}
  - {name: plain, resources: {cpu: 16}}
jobs:
  - {name: cpu, queue: a, resources: {cpu: 8}}
  - {name: one, at: 1s, queue: a, count: 2, resources: {cpu: 1, gpu: 1}}
  - {name: whole, at: 2s, queue: a, resources: {cpu: 8, gpu: 4}}
until: 1m
expect:
  - {running: {cpu: 1, one: 2, whole: 1}}
