paths:
  /api/v1/events:
    get:
      operationId: listEvents
      summary: The latest events, or the first ones after `after`.
      parameters:
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/job'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page, oldest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventPage'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/events/watch:
    get:
      operationId: watchEvents
      summary: Follow events, from `after` or from now.
      parameters:
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/job'
      responses:
        '200':
          description: Events, without end.
          content:
            application/x-ndjson:
              schema: {$ref: '#/components/schemas/EventLine'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/preemptions:
    get:
      operationId: listPreemptions
      summary: The ledger, newest first, with the victims that match.
      parameters:
        - $ref: '#/components/parameters/queue'
        - $ref: '#/components/parameters/job'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/since'
        - $ref: '#/components/parameters/until'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PreemptionPage'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/preemptions/sums:
    get:
      operationId: sumPreemptions
      summary: Sum the ledger by queue.
      parameters:
        - $ref: '#/components/parameters/queue'
        - $ref: '#/components/parameters/job'
        - $ref: '#/components/parameters/reason'
        - $ref: '#/components/parameters/since'
        - $ref: '#/components/parameters/until'
      responses:
        '200':
          description: The sums.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PreemptionSums'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/usage:
    get:
      operationId: getUsage
      summary: What tasks held, and what work was lost, in a period that is widened to quarters of an hour.
      parameters:
        - $ref: '#/components/parameters/since'
        - $ref: '#/components/parameters/until'
        - $ref: '#/components/parameters/usage_by'
        - $ref: '#/components/parameters/queue'
        - $ref: '#/components/parameters/user'
      responses:
        '200':
          description: The report.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UsageReport'}
        default: {$ref: '#/components/responses/Problem'}
components:
  parameters:
    usage_by:
      name: by
      in: query
      description: '`queue`, `user`, or both with a comma.'
      schema: {type: string, default: queue}
  schemas:
    UsageReport:
      type: object
      required: [until, lines]
      properties:
        since: {$ref: '#/components/schemas/Instant'}
        until: {$ref: '#/components/schemas/Instant'}
        lines: {type: array, items: {$ref: '#/components/schemas/UsageReportLine'}}
    UsageReportLine:
      type: object
      required: [revocable, used, lost, preempted]
      properties:
        queue: {type: string}
        user: {type: string}
        revocable: {type: boolean}
        used: {$ref: '#/components/schemas/ResourceSeconds'}
        lost: {$ref: '#/components/schemas/ResourceSeconds'}
        preempted: {type: integer}
    EventPage:
      description: '`last` is the `after` with which to go on.'
      type: object
      required: [events, last, more]
      properties:
        events: {type: array, items: {$ref: '#/components/schemas/EventLine'}}
        last: {type: integer}
        more: {type: boolean}
    EventLine:
      type: object
      required: [t, type]
      properties:
        seq: {type: integer}
        t: {$ref: '#/components/schemas/Instant'}
        type: {type: string}
        job: {type: string}
        task: {type: integer}
        attempt: {type: integer}
        node: {type: string}
        name: {type: string}
        queue: {type: string}
        plan: {type: string}
        reason: {type: string}
        for_job: {type: string}
        for_task: {type: integer}
        grace: {$ref: '#/components/schemas/Duration'}
        state: {$ref: '#/components/schemas/JobState'}
        exit_code: {type: integer}
        detail: {type: string}
        actor: {type: string, description: "The user, or token, whose request caused it."}
    PreemptionPage:
      type: object
      required: [preemptions]
      properties:
        preemptions: {type: array, items: {$ref: '#/components/schemas/Preemption'}}
        next: {type: string}
    Preemption:
      description: '`result` is absent while the room is still held.'
      type: object
      required: [plan, at, victims, standings]
      properties:
        plan: {type: string}
        at: {$ref: '#/components/schemas/Instant'}
        claimant: {$ref: '#/components/schemas/PreemptionClaimant'}
        cause: {type: string, description: A node's measurement or an operator's words; such an entry has no claimant or result.}
        victims: {type: array, items: {$ref: '#/components/schemas/PreemptionVictim'}}
        standings: {type: array, items: {$ref: '#/components/schemas/Standing'}}
        result: {$ref: '#/components/schemas/PlanResult'}
        settled_at: {$ref: '#/components/schemas/Instant'}
    PreemptionClaimant:
      type: object
      required: [job, name, queue, task, nodes]
      properties:
        job: {type: string}
        name: {type: string}
        queue: {type: string}
        task: {type: integer}
        nodes: {type: array, items: {type: string}}
    PreemptionVictim:
      type: object
      required: [job, name, queue, task, attempt, node, reason, resources, kill_at, lost]
      properties:
        job: {type: string}
        name: {type: string}
        queue: {type: string}
        task: {type: integer}
        attempt: {type: integer}
        node: {type: string}
        reason: {$ref: '#/components/schemas/Reason'}
        resources: {$ref: '#/components/schemas/Resources'}
        kill_at: {$ref: '#/components/schemas/Instant'}
        outcome: {$ref: '#/components/schemas/Outcome'}
        ended_at: {$ref: '#/components/schemas/Instant'}
        lost: {$ref: '#/components/schemas/ResourceSeconds'}
    Standing:
      description: 'A queue just before the plan.'
      type: object
      required: [queue, use, guarantee, fair_share]
      properties:
        queue: {type: string}
        use: {$ref: '#/components/schemas/Resources'}
        guarantee: {$ref: '#/components/schemas/Resources'}
        fair_share: {$ref: '#/components/schemas/Resources'}
    PreemptionSums:
      type: object
      required: [queues]
      properties:
        queues: {type: array, items: {$ref: '#/components/schemas/PreemptionSumsQueueSum'}}
    PreemptionSumsQueueSum:
      type: object
      required: [queue, suffered, lost_suffered, caused, lost_caused, fruitless]
      properties:
        queue: {type: string}
        suffered: {type: integer}
        lost_suffered: {$ref: '#/components/schemas/ResourceSeconds'}
        caused: {type: integer}
        lost_caused: {$ref: '#/components/schemas/ResourceSeconds'}
        fruitless: {type: integer}
    Reason:
      enum: [priority, tier, guarantee, fair_share, qos, drain, operator]
    PlanResult:
      enum:
        [started, claimant_cancelled, started_elsewhere, node_lost, victim_stuck, no_longer_fits]
