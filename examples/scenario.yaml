# allot sim examples/scenario.yaml
about: Research takes its GPUs back from the jobs that lose the least work.
preemption: {grace: 1m}
queues:
  research: {guarantee: {gpu: 16}, weight: 2}
  analytics: {guarantee: {gpu: 8}}
nodes:
  - {name: gpu, count: 4, resources: {cpu: 64, memory: 512Gi, gpu: 8}}
jobs:
  - {name: sweep, queue: analytics, count: 4, resources: {cpu: 16, gpu: 4}, runtime: 3h}
  - name: embed
    at: 5m
    queue: analytics
    count: 4
    resources: {cpu: 16, gpu: 4}
    runtime: 3h
    checkpoint_every: 10m
    exits_after: 20s
  - {name: train, at: 1h, queue: research, count: 2, gang: true, resources: {cpu: 32, gpu: 8}, runtime: 1h}
until: 4h
expect:
  - {at: 90m, running: {sweep: 4, train: 2}}
  - {started: {train: 1h20s}, preempted: {embed: 4}, reasons: [guarantee]}
