# promtool test rules deploy/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: A short restart is no outage, and a long one is told once
    interval: 1m
    input_series:
      - series: 'up{job="allot", instance="head"}'
        values: 1 0 1 0x7 1
      - series: 'allot_server_start_time_seconds{job="allot", instance="head"}'
        values: 1 stale 2 stale _x7 3
      - series: 'up{job="other", instance="head"}'
        values: 0x11
    alert_rule_test:
      - {alertname: AllotNoLeader, eval_time: 1m, exp_alerts: []}
      - alertname: AllotNoLeader
        eval_time: 5m
        exp_alerts: &no_leader
          - exp_labels: {severity: critical, job: allot}
            exp_annotations:
              summary: No server leads. Running tasks go on, but none starts. Check the servers and their database.
      - {alertname: AllotServerDown, eval_time: 10m, exp_alerts: []}
      - {alertname: AllotNoLeader, eval_time: 11m, exp_alerts: []}

  - name: A standby is no fault, nor is a takeover, until only standbys are left
    interval: 1m
    input_series:
      - series: 'up{job="allot", instance="one"}'
        values: 1x6 0x13
      - series: 'allot_server_start_time_seconds{job="allot", instance="one"}'
        values: 1x6 stale
      - series: 'up{job="allot", instance="two"}'
        values: 1x20
      - series: 'allot_server_start_time_seconds{job="allot", instance="two"}'
        values: _x7 2x6 stale
    alert_rule_test:
      - {alertname: AllotNoLeader, eval_time: 6m, exp_alerts: []}
      - {alertname: AllotServerDown, eval_time: 6m, exp_alerts: []}
      - {alertname: AllotNoLeader, eval_time: 12m, exp_alerts: []}
      - alertname: AllotServerDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, job: allot, instance: one}
            exp_annotations:
              summary: Another server leads, but one cannot be scraped, and may be unable to take over.
      - {alertname: AllotNoLeader, eval_time: 16m, exp_alerts: *no_leader}

  - name: A lost node is told at once, and until it is back
    interval: 1m
    input_series:
      - series: 'allot_nodes_lost'
        values: 0 2 0
    alert_rule_test:
      - alertname: AllotNodesLost
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: 'Lost nodes: 2. Their batch tasks wait until they are back or removed. `allot nodes` names them.'
      - {alertname: AllotNodesLost, eval_time: 2m, exp_alerts: []}

  - name: One rollback is told at once
    interval: 1m
    input_series:
      - series: 'allot_rollbacks_total'
        values: 0 0 0 1x20
    alert_rule_test:
      - {alertname: AllotWritesFailing, eval_time: 2m, exp_alerts: []}
      - alertname: AllotWritesFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The server had to undo a batch. Check its log and the room in its data directory.
      - {alertname: AllotWritesFailing, eval_time: 15m, exp_alerts: []}

  - name: Passes turn slow
    interval: 1m
    input_series:
      - series: 'allot_schedule_duration_seconds_bucket{le="1.0"}'
        values: 0+100x10 1050+50x20
      - series: 'allot_schedule_duration_seconds_bucket{le="2.5"}'
        values: 0+100x31
      - series: 'allot_schedule_duration_seconds_bucket{le="+Inf"}'
        values: 0+100x31
    alert_rule_test:
      - {alertname: AllotSchedulingSlow, eval_time: 15m, exp_alerts: []}
      - alertname: AllotSchedulingSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: One scheduling pass in a hundred takes over a second.

  - name: Commits turn slow
    interval: 1m
    input_series:
      - series: 'allot_commit_duration_seconds_bucket{le="0.25"}'
        values: 0+100x10 1050+50x20
      - series: 'allot_commit_duration_seconds_bucket{le="0.5"}'
        values: 0+100x31
      - series: 'allot_commit_duration_seconds_bucket{le="+Inf"}'
        values: 0+100x31
    alert_rule_test:
      - {alertname: AllotCommitsSlow, eval_time: 15m, exp_alerts: []}
      - alertname: AllotCommitsSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: One commit in a hundred takes over 250 ms, and every reply and launch waits for one.

  - name: Only the node that stays away is named
    interval: 1m
    input_series:
      - series: 'allot_node_reachable{node="a"}'
        values: 1 0x7
      - series: 'allot_node_reachable{node="b"}'
        values: 1 0 0 1x5
    alert_rule_test:
      - {alertname: AllotNodeUnreachable, eval_time: 5m, exp_alerts: []}
      - alertname: AllotNodeUnreachable
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, node: a}
            exp_annotations:
              summary: The agent of a has not been connected for 5 minutes.

  - name: The leaf is named, and not its parent
    interval: 1m
    input_series:
      - series: 'allot_queue_info{queue="lab", leaf="false"}'
        values: 1x40
      - series: 'allot_queue_info{queue="lab/a", leaf="true"}'
        values: 1x40
      - series: 'allot_queue_covered_waiting_tasks{queue="lab"}'
        values: 2x19 0x5
      - series: 'allot_queue_covered_waiting_tasks{queue="lab/a"}'
        values: 2x19 0x5
    alert_rule_test:
      - {alertname: AllotGuaranteeNotMet, eval_time: 14m, exp_alerts: []}
      - alertname: AllotGuaranteeNotMet
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, queue: lab/a}
            exp_annotations:
              summary: lab/a has had tasks waiting within its guarantee for 15 minutes. `allot why JOB` names the cause.
      - {alertname: AllotGuaranteeNotMet, eval_time: 20m, exp_alerts: []}

  - name: An hour below fair share
    interval: 1m
    input_series:
      - series: 'allot_queue_info{queue="lab", leaf="false"}'
        values: 1x40
      - series: 'allot_queue_info{queue="lab/a", leaf="true"}'
        values: 1x40
      - series: 'allot_queue_present_starvation_seconds{queue="lab", below="fair_share"}'
        values: 3540+60x2 0
      - series: 'allot_queue_present_starvation_seconds{queue="lab/a", below="fair_share"}'
        values: 3540+60x2 0
      - series: 'allot_queue_present_starvation_seconds{queue="lab/a", below="guarantee"}'
        values: 9000+60x3
    alert_rule_test:
      - {alertname: AllotBelowFairShare, eval_time: 1m, exp_alerts: []}
      - alertname: AllotBelowFairShare
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: info, queue: lab/a, below: fair_share}
            exp_annotations:
              summary: lab/a has been short of its fair share for over an hour.
      - {alertname: AllotBelowFairShare, eval_time: 3m, exp_alerts: []}

  - name: A node with GPUs is lost
    interval: 1m
    input_series:
      - series: 'allot_queue_guarantee_devices{queue="root", resource="gpu"}'
        values: 8x20
      - series: 'allot_cluster_capacity_devices{resource="gpu"}'
        values: 8x4 4x15
      - series: 'allot_queue_guarantee_cores{queue="root", resource="cpu"}'
        values: 64x20
      - series: 'allot_cluster_capacity_cores{resource="cpu"}'
        values: 64x20
    alert_rule_test:
      - {alertname: AllotGuaranteesExceedCapacity, eval_time: 14m, exp_alerts: []}
      - alertname: AllotGuaranteesExceedCapacity
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, resource: gpu}
            exp_annotations:
              summary: More gpu is guaranteed than the cluster has.

  - name: Lost work rises from 5% to 20%
    interval: 1m
    input_series:
      - series: 'allot_queue_used_cores{queue="root", resource="cpu"}'
        values: 100x180
      - series: 'allot_queue_lost_work_suffered_core_seconds_total{queue="root", resource="cpu"}'
        values: 0+300x100 31200+1200x79
    alert_rule_test:
      - {alertname: AllotPreemptionWastesWork, eval_time: 100m, exp_alerts: []}
      - alertname: AllotPreemptionWastesWork
        eval_time: 170m
        exp_alerts:
          - exp_labels: {severity: warning, queue: root, resource: cpu}
            exp_annotations:
              summary: Preemption throws away over a tenth of all CPU work. Checkpoints or a min_runtime would save some.

  - name: Plans that succeed are no cause for alarm
    interval: 1m
    input_series:
      - series: 'allot_preemption_plans_total{result="started"}'
        values: 0+5x45
      - series: 'allot_preemption_plans_total{result="victim_stuck"}'
        values: 0x4 1x40
    alert_rule_test:
      - {alertname: AllotVictimStuck, eval_time: 4m, exp_alerts: []}
      - alertname: AllotVictimStuck
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, result: victim_stuck}
            exp_annotations:
              summary: A preempted task outlived its kill by two minutes. `allot preemptions` shows where.
      - {alertname: AllotVictimStuck, eval_time: 40m, exp_alerts: []}
