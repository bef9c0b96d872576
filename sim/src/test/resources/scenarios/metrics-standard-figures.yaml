about: The standard YARN attributes and Mesos keys tell the same story, held room included.
queues:
  lab: {limit: {cpu: 5}}
  lab/a: {guarantee: {cpu: 2}, limit: {gpu: 0, licence: 3}}
  b: {}
nodes:
  - {name: n, resources: {cpu: 8, memory: 8Gi, licence: 4}}
jobs:
  - {name: done, queue: b, resources: {cpu: 0.5}, runtime: 5s}
  - {name: big, queue: b, resources: {cpu: 7, memory: 2Gi}, exits_after: 1h}
  - {name: claim, at: 2h, queue: lab/a, resources: {cpu: 2, memory: 512Mi, licence: 1}}
until: 3h
expect:
  - at: 1s
    jmx:
      b: {AllocatedVCores: 7.5, AllocatedContainers: 2, running_0: 2, MaxShareVCores: 2147483647}
      lab/a: {AvailableVCores: 0.5, AvailableMB: 6144, MinShareVCores: 2, FairShareVCores: 0, SteadyFairShareVCores: 4}
      lab: {MaxShareVCores: 5}
  - at: 2h10s
    jmx:
      lab: {PendingVCores: 2, ReservedMB: 512, ReservedContainers: 1, AppsPending: 1, AvailableVCores: 0}
      root: {AppsSubmitted: 3, AppsCompleted: 1, AppsRunning: 1, ActiveApplications: 2, running_0: 0, running_60: 1}
    snapshot:
      allocator/mesos/quota/roles/lab/a/resources/cpus/offered_or_allocated: 2
      allocator/mesos/quota/roles/lab/a/resources/cpus/consumed: null
      allocator/mesos/quota/roles/lab/a/resources/gpus/limit: 0
      allocator/mesos/quota/roles/lab/a/resources/gpus/offered_or_allocated: 0
      allocator/mesos/quota/roles/lab/a/resources/licence/limit: 3
      allocator/mesos/quota/roles/lab/resources/cpus/guarantee: 2
      allocator/mesos/quota/roles/b/resources/mem/consumed: 2048
      allocator/mesos/quota/roles/b/resources/mem/offered_or_allocated: null
      allocator/mesos/quota/roles/root/resources/cpus/guarantee: null
      allocator/mesos/roles/b/shares/dominant: 0.875
      allocator/mesos/resources/licence/total: 4
      master/cpus_percent: 0.875
      master/gpus_percent: 0
      master/tasks_staging: 1
      master/tasks_running: 0
      master/tasks_killing: 1
  - jmx:
      lab/a: {AvailableVCores: 3}
      b: {AggregateContainersAllocated: 2, AggregateContainersReleased: 2, AggregateVcoresPreempted: 7, AggregateVcoreSecondsPreempted: '>=50400'}
    snapshot:
      allocator/mesos/quota/roles/lab/resources/cpus/consumed: 2
      allocator/mesos/quota/roles/b/resources/mem/consumed: null
      master/tasks_finished: 1
      master/tasks_killed: 1
      master/frameworks_active: 2
      master/slaves_active: 1
