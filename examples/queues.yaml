# Two teams share a cluster of any size. What one leaves idle, the other may borrow.
#   allot up --config examples/queues.yaml
preemption: {grace: 30s}

queues:
  default: {}                           # guaranteed nothing, so it only ever borrows
  analytics:
    guarantee: {cpu: 25%}
    policy: fair                        # its users take turns
  research:
    guarantee: {cpu: 50%}
    weight: 2                           # twice the others' part of what is left over
  research/vision:
    guarantee: {cpu: 25%}
    preemption: {min_runtime: 10m}      # a task that borrows still gets ten minutes
  research/speech:
    limit: {cpu: 50%}
