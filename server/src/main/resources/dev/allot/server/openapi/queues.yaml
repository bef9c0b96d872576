paths:
  /api/v1/queues:
    get:
      operationId: listQueues
      summary: Show every queue's entitlements and use.
      responses:
        '200':
          description: The root, then each queue after its parent.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/QueueList'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: applyQueues
      summary: Replace the queue tree.
      parameters:
        - $ref: '#/components/parameters/dry_run'
        - $ref: '#/components/parameters/force'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/QueueFile'}
          application/yaml:
            schema: {$ref: '#/components/schemas/QueueFile'}
      responses:
        '200':
          description: The tree is committed, or the forecast of a dry run.
          content:
            application/json:
              schema:
                anyOf:
                  - {$ref: '#/components/schemas/QueuesApplied'}
                  - {$ref: '#/components/schemas/Forecast'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/queues/config:
    get:
      operationId: getQueueFile
      summary: The queue file in force.
      responses:
        '200':
          description: A file that can be applied again.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/QueueFile'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/queues/history:
    get:
      operationId: getUsageHistory
      summary: Samples of the queues' use of one resource.
      description: The last day is kept in memory, more thinly as it ages.
      parameters:
        - $ref: '#/components/parameters/resource'
        - $ref: '#/components/parameters/queues'
        - $ref: '#/components/parameters/span'
      responses:
        '200':
          description: The samples, oldest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UsageHistory'}
        default: {$ref: '#/components/responses/Problem'}
components:
  schemas:
    QueueFile:
      type: object
      additionalProperties: false
      properties:
        queues: {type: object, additionalProperties: {$ref: '#/components/schemas/QueueEntry'}}
        preemption: {type: object}
        policy: {$ref: '#/components/schemas/Policy'}
        usage_half_life: {$ref: '#/components/schemas/WrittenDuration'}
        defaults: {$ref: '#/components/schemas/WrittenAmounts'}
        access: {$ref: '#/components/schemas/QueueAccess'}
        on_lost_node: {enum: [wait, replace]}
    QueueEntry:
      type: object
      additionalProperties: false
      properties:
        guarantee: {$ref: '#/components/schemas/WrittenAmounts'}
        limit: {$ref: '#/components/schemas/WrittenAmounts'}
        weight: {type: number, minimum: 0, default: 1}
        preemption: {type: object}
        policy: {$ref: '#/components/schemas/Policy'}
        usage_half_life: {$ref: '#/components/schemas/WrittenDuration'}
        defaults: {$ref: '#/components/schemas/WrittenAmounts'}
        access: {$ref: '#/components/schemas/QueueAccess'}
        on_lost_node: {enum: [wait, replace]}
        dedicated_nodes: {$ref: '#/components/schemas/Constraints'}
    QueueAccess:
      description: Each list holds users' names, `group:NAME` or `everyone`.
      type: object
      additionalProperties: false
      properties:
        submit: {type: array, items: {type: string}}
        administer: {type: array, items: {type: string}}
        priority: {type: array, items: {type: string}}
        production: {type: array, items: {type: string}}
    Limit:
      description: Cores, devices and bytes. A resource that is absent is unlimited.
      type: object
      additionalProperties: {type: number}
    QueueList:
      type: object
      required: [capacity, queues]
      properties:
        capacity: {$ref: '#/components/schemas/Resources'}
        queues: {type: array, items: {$ref: '#/components/schemas/QueueStatus'}}
    UsageHistory:
      type: object
      required: [resource, times, queues]
      properties:
        resource: {type: string}
        times: {type: array, items: {$ref: '#/components/schemas/Instant'}}
        queues: {type: array, items: {$ref: '#/components/schemas/UsageHistoryTrack'}}
    UsageHistoryTrack:
      type: object
      required: [queue, use, waiting, guarantee, fair_share, limit]
      properties:
        queue: {type: string}
        use: {$ref: '#/components/schemas/Samples'}
        waiting: {$ref: '#/components/schemas/Samples'}
        guarantee: {$ref: '#/components/schemas/Samples'}
        fair_share: {$ref: '#/components/schemas/Samples'}
        limit: {$ref: '#/components/schemas/Samples'}
    Samples:
      description: An amount for each time, or null where there was none. The root's limit is the cluster's capacity.
      type: array
      items: {type: [number, 'null']}
    QueueStatus:
      type: object
      required:
        [path, leaf, weight, policy, guarantee, limit, fair_share, steady_share, dominant_share,
         running, under_notice, held, waiting, revocable_running, revocable_waiting,
         volumes, covered_waiting, running_jobs, pending_jobs, preempted, lost_suffered, lost_caused]
      properties:
        path: {type: string}
        leaf: {type: boolean}
        weight: {type: number}
        policy: {$ref: '#/components/schemas/Policy'}
        guarantee: {$ref: '#/components/schemas/Resources'}
        limit: {$ref: '#/components/schemas/Limit'}
        fair_share: {$ref: '#/components/schemas/Resources'}
        steady_share: {$ref: '#/components/schemas/Resources'}
        dominant_share: {type: number}
        running: {$ref: '#/components/schemas/QueueFiguresLoad'}
        under_notice: {$ref: '#/components/schemas/QueueFiguresLoad'}
        held: {$ref: '#/components/schemas/QueueFiguresLoad'}
        waiting: {$ref: '#/components/schemas/QueueFiguresLoad'}
        revocable_running: {$ref: '#/components/schemas/QueueFiguresLoad'}
        revocable_waiting: {$ref: '#/components/schemas/QueueFiguresLoad'}
        volumes: {$ref: '#/components/schemas/QueueFiguresLoad'}
        covered_waiting: {type: integer}
        running_jobs: {type: integer}
        pending_jobs: {type: integer}
        preempted: {type: integer}
        lost_suffered: {$ref: '#/components/schemas/ResourceSeconds'}
        lost_caused: {$ref: '#/components/schemas/ResourceSeconds'}
    QueueFiguresLoad:
      type: object
      required: [tasks, resources]
      properties:
        tasks: {type: integer}
        resources: {$ref: '#/components/schemas/Resources'}
    QueuesApplied:
      type: object
      required: [warnings]
      properties:
        warnings: {type: array, items: {type: string}}
    Policy:
      enum: [fifo, fair, short_first]
