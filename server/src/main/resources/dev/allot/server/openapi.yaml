openapi: 3.1.0
info:
  title: Allot
  version: '1'
  description: >-
    A cluster scheduler for teams that share machines. A reply to a write is sent after its commit,
    and every later read reflects it. A stream is one JSON object a line, with blank lines to keep
    it alive.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security:
  - bearer: []
  - basic: []
paths:
  /healthz:
    get:
      operationId: checkHealth
      summary: Whether the server is ready. Needs no token.
      security: []
      responses:
        '200':
          description: Ready.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/openapi.yaml:
    get:
      operationId: describeApi
      summary: This document.
      responses:
        '200':
          description: The document.
          content:
            application/yaml:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs:
    post:
      operationId: submitJob
      summary: Submit a job.
      parameters:
        - $ref: '#/components/parameters/dry_run'
        - $ref: '#/components/parameters/key'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JobFile'}
          application/yaml:
            schema: {$ref: '#/components/schemas/JobFile'}
      responses:
        '200':
          description: The forecast of a dry run.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Forecast'}
        '201':
          description: The job is committed.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobAccepted'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listJobs
      summary: List jobs, newest first.
      parameters:
        - $ref: '#/components/parameters/state'
        - $ref: '#/components/parameters/queue'
        - $ref: '#/components/parameters/user'
        - $ref: '#/components/parameters/search'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobPage'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}:
    get:
      operationId: getJob
      summary: Show a job.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobStatus'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: cancelJob
      summary: Cancel a job. A finished job is left as it is.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The job, which may still have tasks to stop.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/watch:
    get:
      operationId: watchJob
      summary: Follow a job to its end.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The present status, then changes, up to one with `ended_at`.
          content:
            application/x-ndjson:
              schema: {$ref: '#/components/schemas/JobStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/attempts:
    get:
      operationId: listAttempts
      summary: List a job's attempts, by task.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/task'
        - $ref: '#/components/parameters/outcome'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AttemptPage'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/why:
    get:
      operationId: explainJob
      summary: Say why a job waits, and who preempted it.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Why'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/logs:
    get:
      operationId: getLog
      summary: One attempt's log; by default the latest of task 0.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/task'
        - $ref: '#/components/parameters/attempt'
        - $ref: '#/components/parameters/source'
      responses:
        '200':
          description: The bytes that it wrote.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/logs/watch:
    get:
      operationId: watchLogs
      summary: Follow the output of all of a job's attempts.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/task'
        - $ref: '#/components/parameters/attempt'
        - $ref: '#/components/parameters/follow'
        - $ref: '#/components/parameters/resume'
      responses:
        '200':
          description: Output, up to a line with `last`.
          content:
            application/x-ndjson:
              schema: {$ref: '#/components/schemas/Output'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/terminals/{name}:
    post:
      operationId: callTerminal
      summary: Open, read, write, resize, interrupt or close a terminal in a task.
      description: Every call is safe to repeat. A read or a write is held for up to 10 seconds.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/terminal'
        - $ref: '#/components/parameters/task'
        - $ref: '#/components/parameters/attempt'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TerminalCall'}
      responses:
        '200':
          description: The terminal after the call.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TerminalState'}
        default: {$ref: '#/components/responses/Problem'}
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
  /api/v1/nodes:
    get:
      operationId: listNodes
      summary: List the nodes.
      responses:
        '200':
          description: Every node, by name.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeList'}
        default: {$ref: '#/components/responses/Problem'}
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
  /api/v1/volumes:
    post:
      operationId: createVolume
      summary: Begin to make a volume.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VolumeFile'}
          application/yaml:
            schema: {$ref: '#/components/schemas/VolumeFile'}
      responses:
        '201':
          description: It has a pool, and is being made. It disappears if a step fails.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/VolumeStatus'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listVolumes
      summary: List volumes, newest first.
      parameters:
        - $ref: '#/components/parameters/queue'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/VolumePage'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/volumes/{name}:
    get:
      operationId: getVolume
      summary: One volume.
      parameters:
        - $ref: '#/components/parameters/name'
      responses:
        '200':
          description: Its status.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/VolumeStatus'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: destroyVolume
      summary: Begin to destroy a volume and its data.
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/forget'
      responses:
        '200':
          description: It is being destroyed, and disappears when that is done.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/VolumeStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/pools:
    get:
      operationId: listPools
      summary: List the room that connected nodes have for volumes.
      responses:
        '200':
          description: Every pool, by node.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PoolList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/operations:
    get:
      operationId: listOperations
      summary: List storage operations, newest first.
      parameters:
        - $ref: '#/components/parameters/volume'
        - $ref: '#/components/parameters/node'
        - $ref: '#/components/parameters/operation_state'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OperationPage'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tokens:
    post:
      operationId: issueToken
      summary: Issue a token.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TokenRequest'}
          application/yaml:
            schema: {$ref: '#/components/schemas/TokenRequest'}
      responses:
        '201':
          description: The token, which is never shown again.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TokenIssued'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/agent:
    get:
      operationId: connectAgent
      summary: The agents' WebSocket; the one route that an agent's token opens.
      responses:
        '101':
          description: Connected.
        default: {$ref: '#/components/responses/Problem'}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic, description: The token is the password.}
  responses:
    Problem:
      description: An error.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
  parameters:
    resource:
      name: resource
      in: query
      schema: {type: string, default: cpu}
    queues:
      name: queues
      in: query
      description: Up to 16 paths, with commas.
      schema: {type: string, default: root}
    span:
      name: span
      in: query
      description: How far to look back, such as `90s` or `6h`.
      schema: {type: string, default: 10m}
    id:
      name: id
      in: path
      required: true
      schema: {type: string}
    key:
      name: Idempotency-Key
      in: header
      description: A repeat with the same key and body gets the same job; another body gets 422.
      schema: {type: string, minLength: 1, maxLength: 255}
    dry_run:
      name: dry_run
      in: query
      description: Forecast the effect and change nothing.
      schema: {type: boolean, default: false}
    force:
      name: force
      in: query
      description: Accept guarantees above the cluster, or a limit below present use.
      schema: {type: boolean, default: false}
    state:
      name: state
      in: query
      description: Any of these states.
      explode: false
      schema: {type: array, items: {$ref: '#/components/schemas/JobState'}}
    queue:
      name: queue
      in: query
      description: This queue and those below it.
      schema: {type: string}
    user:
      name: user
      in: query
      description: Submitted by this user.
      schema: {type: string}
    search:
      name: search
      in: query
      description: An id, or part of a name or command, in any case.
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: The most items on a page.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
    cursor:
      name: cursor
      in: query
      description: The `next` of the page before.
      schema: {type: string}
    terminal:
      name: name
      in: path
      required: true
      description: Chosen by the client; `main` is an interactive job's own.
      schema: {type: string, pattern: '^[A-Za-z0-9_-]{1,64}$'}
    task:
      name: task
      in: query
      description: One task, from 0.
      schema: {type: integer, minimum: 0}
    attempt:
      name: attempt
      in: query
      description: One attempt, from 1.
      schema: {type: integer, minimum: 1}
    outcome:
      name: outcome
      in: query
      description: Any of these outcomes.
      explode: false
      schema: {type: array, items: {$ref: '#/components/schemas/Outcome'}}
    source:
      name: source
      in: query
      description: Only these writers.
      explode: false
      schema: {type: array, items: {$ref: '#/components/schemas/LogPieceSource'}}
    follow:
      name: follow
      in: query
      description: Wait for more output.
      schema: {type: boolean, default: true}
    resume:
      name: resume
      in: query
      description: The `resume` of the last line received.
      schema: {type: string}
    after:
      name: after
      in: query
      description: Only events with a higher `seq`.
      schema: {type: integer, minimum: 0}
    job:
      name: job
      in: query
      description: Only what concerns this job.
      schema: {type: string}
    reason:
      name: reason
      in: query
      description: Any of these reasons.
      explode: false
      schema: {type: array, items: {$ref: '#/components/schemas/Reason'}}
    name:
      name: name
      in: path
      required: true
      schema: {type: string}
    forget:
      name: force
      in: query
      description: If its provider is not connected, forget the volume and leave its data there.
      schema: {type: boolean, default: false}
    volume:
      name: volume
      in: query
      description: Only what concerns the volume of this name.
      schema: {type: string}
    node:
      name: node
      in: query
      description: Only on this node.
      schema: {type: string}
    operation_state:
      name: state
      in: query
      description: Any of these states.
      explode: false
      schema: {type: array, items: {$ref: '#/components/schemas/StorageOperationState'}}
    since:
      name: since
      in: query
      description: At or after this time.
      schema: {$ref: '#/components/schemas/Instant'}
    until:
      name: until
      in: query
      description: Before this time.
      schema: {$ref: '#/components/schemas/Instant'}
  schemas:
    JobFile:
      type: object
      required: [command]
      additionalProperties: false
      properties:
        name: {type: string}
        queue: {type: string, default: default}
        command: {type: array, items: {type: string}, minItems: 1}
        resources: {$ref: '#/components/schemas/WrittenAmounts'}
        count: {type: integer, minimum: 1, maximum: 1000000, default: 1}
        gang: {type: boolean, default: false}
        same: {type: string, description: A label whose value a gang's nodes share.}
        tier: {$ref: '#/components/schemas/Tier'}
        priority: {type: integer, default: 0}
        time_limit: {$ref: '#/components/schemas/WrittenDuration'}
        constraints: {type: object, additionalProperties: {type: string}}
        volumes: {type: array, maxItems: 16, items: {$ref: '#/components/schemas/JobVolume'}}
        retries: {type: integer, minimum: 0, default: 0}
        retry_backoff: {$ref: '#/components/schemas/WrittenDuration'}
        requeue: {type: boolean, default: true}
        grace: {$ref: '#/components/schemas/WrittenDuration'}
        signal: {type: string, default: TERM}
        directory: {type: string}
        env: {type: object, additionalProperties: {type: string}, writeOnly: true}
        output: {type: string}
        attached: {type: boolean, description: The task waits for its log's reader.}
        image: {type: string, description: The container image that tasks run in.}
        pty:
          description: Makes the job interactive.
          type: [boolean, object]
          properties:
            rows: {type: integer, default: 24}
            columns: {type: integer, default: 80}
            plain: {type: boolean, default: false}
            patience: {$ref: '#/components/schemas/WrittenDuration'}
    Pty:
      type: object
      required: [rows, columns]
      properties:
        rows: {type: integer, minimum: 1, maximum: 65535}
        columns: {type: integer, minimum: 1, maximum: 65535}
        plain: {type: boolean, description: 'No echo, and no added carriage returns.'}
    TerminalCall:
      type: object
      required: [type]
      additionalProperties: false
      properties:
        type: {enum: [open, read, write, resize, interrupt, close]}
        command: {type: array, items: {type: string}, minItems: 1, description: For open.}
        pty: {$ref: '#/components/schemas/Pty', description: For open; without it there are pipes.}
        term: {type: string, description: For open; the value of TERM.}
        piece: {type: integer, description: 'For read: 0, then the last `next`.'}
        offset: {type: integer, description: For write; how many bytes came before.}
        bytes: {type: string, contentEncoding: base64, description: For write; up to 256Ki.}
        end: {type: boolean, description: For write; no input follows.}
        rows: {type: integer, description: For resize.}
        columns: {type: integer, description: For resize.}
    TerminalState:
      type: object
      required: [attempt, taken, next, stdout, stderr]
      properties:
        attempt: {type: integer}
        taken: {type: integer, description: Bytes of input in all.}
        next: {type: integer, description: The piece of output to read next.}
        stdout: {type: string, contentEncoding: base64}
        stderr: {type: string, contentEncoding: base64}
        exit_code: {type: integer, description: On the last piece.}
    JobVolume:
      description: With `size`, a missing volume is made. Name and path may hold `{task}`.
      type: object
      required: [name, path]
      additionalProperties: false
      properties:
        name: {type: string}
        path: {type: string, description: Inside the task's directory.}
        size: {type: [number, string], examples: [1Gi]}
        block: {type: boolean, default: false}
        profile: {type: string, default: default}
    VolumeFile:
      type: object
      required: [name, size]
      additionalProperties: false
      properties:
        name: {type: string}
        queue: {type: string, default: default}
        size: {type: [number, string], examples: [1Gi]}
        block: {type: boolean, default: false}
        profile: {type: string, default: default}
        node: {type: string}
    QueueFile:
      type: object
      additionalProperties: false
      properties:
        queues: {type: object, additionalProperties: {$ref: '#/components/schemas/QueueEntry'}}
        preemption: {type: object}
        policy: {$ref: '#/components/schemas/Policy'}
        usage_half_life: {$ref: '#/components/schemas/WrittenDuration'}
        defaults: {$ref: '#/components/schemas/WrittenAmounts'}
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
    WrittenAmounts:
      description: By resource, as 0.5 or 8Gi; in a guarantee or limit also as 25%.
      type: object
      additionalProperties: {type: [number, string]}
    WrittenDuration: {type: string, examples: [90s, 1h30m]}
    Instant: {type: number, description: Seconds since the epoch.}
    Duration: {type: number, description: Seconds.}
    Resources:
      description: Cores, devices and bytes. A resource that is absent is zero.
      type: object
      additionalProperties: {type: number}
    Limit:
      description: Cores, devices and bytes. A resource that is absent is unlimited.
      type: object
      additionalProperties: {type: number}
    ResourceSeconds:
      description: Core-seconds, device-seconds and byte-seconds.
      type: object
      additionalProperties: {type: number}
    Problem:
      description: 'RFC 9457 problem details.'
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        field: {type: string}
        line: {type: integer}
    JobAccepted:
      type: object
      required: [id, warnings]
      properties:
        id: {type: string}
        warnings: {type: array, items: {type: string}}
    JobStatus:
      description: '`resources` is per task. `exit_code` is 0 on success, or that of the first task that failed for good.'
      type: object
      required:
        [id, name, queue, user, state, tasks, command, resources, count, gang, tier, priority,
         submitted_at, cancelling]
      properties:
        id: {type: string}
        name: {type: string}
        queue: {type: string}
        user: {type: string}
        state: {$ref: '#/components/schemas/JobState'}
        tasks: {$ref: '#/components/schemas/TaskCounts'}
        command: {type: array, items: {type: string}}
        resources: {$ref: '#/components/schemas/Resources'}
        count: {type: integer}
        gang: {type: boolean}
        tier: {$ref: '#/components/schemas/Tier'}
        priority: {type: integer}
        time_limit: {$ref: '#/components/schemas/Duration'}
        submitted_at: {$ref: '#/components/schemas/Instant'}
        started_at: {$ref: '#/components/schemas/Instant'}
        ended_at: {$ref: '#/components/schemas/Instant'}
        cancelling: {type: boolean}
        exit_code: {type: integer}
        detail: {type: string}
    TaskCounts:
      type: object
      required: [pending, running, succeeded, failed, cancelled, preempted]
      properties:
        pending: {type: integer}
        running: {type: integer}
        succeeded: {type: integer}
        failed: {type: integer}
        cancelled: {type: integer}
        preempted: {type: integer}
    JobPage:
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, items: {$ref: '#/components/schemas/JobStatus'}}
        next: {type: string}
    AttemptStatus:
      type: object
      required: [task, attempt, node, started_at]
      properties:
        task: {type: integer}
        attempt: {type: integer}
        node: {type: string}
        started_at: {$ref: '#/components/schemas/Instant'}
        stop_cause: {$ref: '#/components/schemas/StopCause'}
        ended_at: {$ref: '#/components/schemas/Instant'}
        outcome: {$ref: '#/components/schemas/Outcome'}
        exit_code: {type: integer}
        detail: {type: string}
        measured: {$ref: '#/components/schemas/MeasuredUse'}
    MeasuredUse:
      description: CPU and memory really used. `now` is absent once the attempt has ended, and `mean` has CPU only.
      type: object
      required: [mean, peak]
      properties:
        now: {$ref: '#/components/schemas/Resources'}
        mean: {$ref: '#/components/schemas/Resources'}
        peak: {$ref: '#/components/schemas/Resources'}
    AttemptPage:
      type: object
      required: [attempts]
      properties:
        attempts: {type: array, items: {$ref: '#/components/schemas/AttemptStatus'}}
        next: {type: string}
    Output:
      description: '`resume` is the parameter that continues after this line. `last` marks the final line.'
      type: object
      required: [task, attempt, pieces, resume, last]
      properties:
        task: {type: integer}
        attempt: {type: integer}
        pieces: {type: array, items: {$ref: '#/components/schemas/LogPiece'}}
        resume: {type: string}
        last: {type: boolean}
    LogPiece:
      type: object
      required: [source, bytes]
      properties:
        source: {$ref: '#/components/schemas/LogPieceSource'}
        bytes: {type: string, contentEncoding: base64}
    Why:
      type: object
      required: [job, summary, preemptions]
      properties:
        job: {$ref: '#/components/schemas/JobStatus'}
        summary: {type: string}
        waiting: {$ref: '#/components/schemas/Waiting'}
        preemptions: {type: array, items: {$ref: '#/components/schemas/Preemption'}}
    Waiting:
      type: object
      required: [blockers, preemption, remedies]
      properties:
        blockers: {type: array, items: {$ref: '#/components/schemas/WaitingFact'}}
        preemption: {type: array, items: {$ref: '#/components/schemas/WaitingFact'}}
        remedies: {type: array, items: {type: string}}
        expected_start: {$ref: '#/components/schemas/Instant'}
    WaitingFact:
      type: object
      required: [kind, message, details]
      properties:
        kind: {type: string}
        message: {type: string}
        details: {type: object, additionalProperties: true}
    Forecast:
      description: 'What would follow if no task ended by itself. Each `after` is a delay from now.'
      type: object
      required: [placements, victims, warnings]
      properties:
        placements: {type: array, items: {$ref: '#/components/schemas/ForecastPlacement'}}
        victims: {type: array, items: {$ref: '#/components/schemas/ForecastVictim'}}
        warnings: {type: array, items: {type: string}}
        waiting: {$ref: '#/components/schemas/Waiting'}
    ForecastPlacement:
      type: object
      required: [node, tasks, after]
      properties:
        node: {type: string}
        tasks: {type: integer}
        after: {$ref: '#/components/schemas/Duration'}
    ForecastVictim:
      type: object
      required: [job, name, queue, task, node, reason, for_job, for_name, lost, after]
      properties:
        job: {type: string}
        name: {type: string}
        queue: {type: string}
        task: {type: integer}
        node: {type: string}
        reason: {$ref: '#/components/schemas/Reason'}
        for_job: {type: string}
        for_name: {type: string}
        lost: {$ref: '#/components/schemas/ResourceSeconds'}
        after: {$ref: '#/components/schemas/Duration'}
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
    NodeList:
      type: object
      required: [nodes]
      properties:
        nodes: {type: array, items: {$ref: '#/components/schemas/NodeStatus'}}
    Isolation: {type: string, enum: [cgroup_v2, cgroup_v1, watched]}
    NodeStatus:
      type: object
      required: [name, reachable, labels, resources, used, held, lendable, lent, tasks, used_by_queue]
      properties:
        name: {type: string}
        reachable: {type: boolean}
        isolation: {$ref: '#/components/schemas/Isolation'}
        labels: {type: object, additionalProperties: {type: string}}
        resources: {$ref: '#/components/schemas/Resources'}
        used: {$ref: '#/components/schemas/Resources'}
        held: {$ref: '#/components/schemas/Resources'}
        lendable: {$ref: '#/components/schemas/Resources'}
        lent: {$ref: '#/components/schemas/Resources'}
        tasks: {type: integer}
        used_by_queue: {type: object, additionalProperties: {$ref: '#/components/schemas/Resources'}}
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
        measurement: {type: string, description: What made a node evict; such an entry has no claimant or result.}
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
    VolumeStatus:
      description: '`size` is in bytes. `stalled` means that a step failed and will be tried again.'
      type: object
      required: [name, queue, size, block, state, stalled, jobs, created_at]
      properties:
        name: {type: string}
        queue: {type: string}
        size: {type: integer}
        block: {type: boolean}
        profile: {type: string}
        node: {type: string}
        provider: {type: string}
        state: {$ref: '#/components/schemas/VolumeState'}
        note: {type: string}
        stalled: {type: boolean}
        jobs: {type: array, items: {type: string}}
        created_at: {$ref: '#/components/schemas/Instant'}
    VolumePage:
      type: object
      required: [volumes]
      properties:
        volumes: {type: array, items: {$ref: '#/components/schemas/VolumeStatus'}}
        next: {type: string}
    PoolList:
      type: object
      required: [pools]
      properties:
        pools: {type: array, items: {$ref: '#/components/schemas/PoolListPool'}}
    PoolListPool:
      type: object
      required: [node, provider, profile, free, filesystems, blocks]
      properties:
        node: {type: string}
        provider: {type: string}
        profile: {type: string}
        free: {type: integer}
        filesystems: {type: boolean}
        blocks: {type: boolean}
    StorageOperation:
      type: object
      required: [id, type, volume, node, provider, state, started_at]
      properties:
        id: {type: string}
        type: {$ref: '#/components/schemas/OperationType'}
        volume: {type: string}
        node: {type: string}
        provider: {type: string}
        state: {$ref: '#/components/schemas/StorageOperationState'}
        message: {type: string}
        started_at: {$ref: '#/components/schemas/Instant'}
        ended_at: {$ref: '#/components/schemas/Instant'}
    OperationPage:
      type: object
      required: [operations]
      properties:
        operations: {type: array, items: {$ref: '#/components/schemas/StorageOperation'}}
        next: {type: string}
    VolumeState:
      enum: [creating, ready, destroying]
    OperationType:
      enum:
        [reserve, unreserve, create_volume, destroy_volume, create_block, destroy_block, create,
         destroy]
    StorageOperationState:
      enum: [pending, finished, failed, dropped]
    TokenRequest:
      type: object
      required: [role]
      properties:
        role: {$ref: '#/components/schemas/Role'}
    TokenIssued:
      type: object
      required: [token, role]
      properties:
        token: {type: string}
        role: {$ref: '#/components/schemas/Role'}
    JobState:
      enum: [pending, running, succeeded, failed, cancelled]
    Tier:
      enum: [revocable, standard, production]
    Outcome:
      enum: [finished, failed, preempted, cancelled, lost]
    StopCause:
      enum: [preemption, cancellation, time_limit, gang_broken]
    Reason:
      enum: [priority, tier, guarantee, fair_share, qos]
    PlanResult:
      enum:
        [started, claimant_cancelled, started_elsewhere, node_lost, victim_stuck, no_longer_fits]
    Policy:
      enum: [fifo, fair, short_first]
    Role:
      enum: [admin, viewer, agent]
    LogPieceSource:
      enum: [stdout, stderr, allot]
