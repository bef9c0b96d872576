about: A gang takes the cheapest whole rack, not the cheapest nodes.
queues: {a: {}}
nodes:
  - {name: x, count: 2, resources: {gpu: 4}, labels: {rack: x}}
  - {name: y, count: 2, resources: {gpu: 4}, labels: {rack: y}}
jobs:
  - {name: x-old, queue: a, resources: {gpu: 4}, constraints: {rack: x}}
  - {name: y-mid, at: 60s, queue: a, count: 2, resources: {gpu: 4}, constraints: {rack: y}}
  - {name: x-new, at: 95s, queue: a, resources: {gpu: 4}, constraints: {rack: x}}
  - {name: gang, at: 100s, queue: a, count: 2, resources: {gpu: 4}, gang: true, same: rack, priority: 1}
until: 10m
expect:
  - {preempted: {y-mid: 2}, started: {gang: 100s}}
