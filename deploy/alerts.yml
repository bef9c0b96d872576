# A queue's figures include those below it, so alerts on queues keep to the leaves or to root.
# Only the leader reports the cluster, so no alert comes twice, and none from a standby.
groups:
  - name: allot-server
    rules:
      - alert: AllotNoLeader
        expr: group by (job) (up{job="allot"}) unless on (job) allot_server_start_time_seconds
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No server leads. Running tasks go on, but none starts. Check the servers and their database.

      - alert: AllotServerDown
        expr: up{job="allot"} == 0 and on (job) allot_server_start_time_seconds
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Another server leads, but {{ $labels.instance }} cannot be scraped, and may be unable to take over.'

      - alert: AllotWritesFailing
        expr: increase(allot_rollbacks_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: The server had to undo a batch. Check its log and the room in its data directory.

      - alert: AllotSchedulingSlow
        expr: histogram_quantile(0.99, rate(allot_schedule_duration_seconds_bucket[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One scheduling pass in a hundred takes over a second.

      - alert: AllotCommitsSlow
        expr: histogram_quantile(0.99, rate(allot_commit_duration_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One commit in a hundred takes over 250 ms, and every reply and launch waits for one.

      - alert: AllotNodeUnreachable
        expr: allot_node_reachable == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'The agent of {{ $labels.node }} has not been connected for 5 minutes.'

      - alert: AllotNodesLost
        expr: allot_nodes_lost > 0
        labels: {severity: critical}
        annotations:
          summary: 'Lost nodes: {{ $value }}. Their batch tasks wait until they are back or removed. `allot nodes` names them.'

  - name: allot-queues
    rules:
      - alert: AllotGuaranteeNotMet
        expr: |
          allot_queue_covered_waiting_tasks > 0
            and on (job, instance, queue) allot_queue_info{leaf="true"}
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.queue }} has had tasks waiting within its guarantee for 15 minutes. `allot why JOB` names the cause.'

      - alert: AllotBelowFairShare
        expr: |
          allot_queue_present_starvation_seconds{below="fair_share"} > 3600
            and on (job, instance, queue) allot_queue_info{leaf="true"}
        labels: {severity: info}
        annotations:
          summary: '{{ $labels.queue }} has been short of its fair share for over an hour.'

      - alert: AllotGuaranteesExceedCapacity
        expr: |
          {__name__=~"allot_queue_guarantee_(cores|bytes|devices|units)", queue="root"}
            > on (job, instance, resource) {__name__=~"allot_cluster_capacity_.+"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: 'More {{ $labels.resource }} is guaranteed than the cluster has.'

      - alert: AllotPreemptionWastesWork
        expr: |
          rate(allot_queue_lost_work_suffered_core_seconds_total{queue="root"}[1h])
            > 0.1 * avg_over_time(allot_queue_used_cores{queue="root"}[1h])
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Preemption throws away over a tenth of all CPU work. Checkpoints or a min_runtime would save some.

      - alert: AllotVictimStuck
        expr: increase(allot_preemption_plans_total{result="victim_stuck"}[30m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A preempted task outlived its kill by two minutes. `allot preemptions` shows where.
