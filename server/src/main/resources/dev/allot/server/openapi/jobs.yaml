paths:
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
  /api/v1/jobs/{id}/hold:
    post:
      operationId: holdJob
      summary: Keep a job's waiting tasks from starting.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/release:
    post:
      operationId: releaseJob
      summary: End a hold.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/priority:
    post:
      operationId: setJobPriority
      summary: Change the priority of a job that has a waiting task.
      parameters:
        - $ref: '#/components/parameters/id'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [priority]
              additionalProperties: false
              properties:
                priority: {type: integer}
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/rerun:
    post:
      operationId: rerunJob
      summary: Submit a finished job again, for the tasks that did not succeed.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/key'
      responses:
        '201':
          description: The new job is committed.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobAccepted'}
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
components:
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
        constraints: {$ref: '#/components/schemas/Constraints'}
        kind: {enum: [batch, service], default: batch}
        min_available: {type: integer, minimum: 0}
        after:
          description: Ids of jobs. A bare list is of those that must succeed.
          type: [object, array, string]
          properties:
            success: {type: array, items: {type: string}}
            failure: {type: array, items: {type: string}}
            either: {type: array, items: {type: string}}
        max_running: {type: integer, minimum: 1}
        hold: {type: boolean, default: false}
        only: {type: array, items: {type: string}, examples: [[0-3, '7']]}
        on_lost_node: {enum: [wait, replace]}
        ports: {type: array, items: {type: string}, description: Names of the ports that each attempt is given.}
        health:
          type: object
          description: A service's check. It has one of `http`, `tcp` and `command`.
          properties:
            http: {type: string, description: A path.}
            port: {type: string, description: The name of the port for `http`.}
            tcp: {type: string, description: A port's name.}
            command: {type: array, items: {type: string}}
            interval: {type: string, default: 10s}
            timeout: {type: string, default: 5s}
            failures: {type: integer, minimum: 1, default: 3}
            startup: {type: string, default: 1m}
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
    Constraints:
      description: By label, a value, a list of values, or a rule.
      type: object
      additionalProperties:
        type: [string, array, object]
        items: {type: string}
        properties:
          one_of: {type: [string, array], items: {type: string}}
          not: {type: [string, array], items: {type: string}}
          at_most: {type: integer, minimum: 1}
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
        [id, name, queue, user, kind, state, tasks, command, resources, count, gang, tier, priority,
         hold, after, submitted_at, cancelling]
      properties:
        id: {type: string}
        name: {type: string}
        queue: {type: string}
        user: {type: string}
        kind: {$ref: '#/components/schemas/JobKind'}
        state: {$ref: '#/components/schemas/JobState'}
        tasks: {$ref: '#/components/schemas/TaskCounts'}
        command: {type: array, items: {type: string}}
        resources: {$ref: '#/components/schemas/Resources'}
        count: {type: integer}
        healthy: {type: integer, description: Only for a service.}
        gang: {type: boolean}
        tier: {$ref: '#/components/schemas/Tier'}
        priority: {type: integer}
        hold: {type: boolean}
        after: {type: array, maxItems: 100, items: {$ref: '#/components/schemas/JobStatusAfter'}}
        max_running: {type: integer}
        time_limit: {$ref: '#/components/schemas/Duration'}
        submitted_at: {$ref: '#/components/schemas/Instant'}
        started_at: {$ref: '#/components/schemas/Instant'}
        ended_at: {$ref: '#/components/schemas/Instant'}
        cancelling: {type: boolean}
        cancel_cause: {type: string, description: Why the scheduler cancelled it.}
        exit_code: {type: integer}
        detail: {type: string}
    JobStatusAfter:
      type: object
      required: [job, 'on']
      properties:
        job: {type: string}
        'on': {$ref: '#/components/schemas/DependencyOn'}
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
    JobKind:
      enum: [batch, service]
    DependencyOn:
      enum: [success, failure, either]
    JobState:
      enum: [pending, running, succeeded, failed, cancelled]
    Tier:
      enum: [revocable, standard, production]
    Outcome:
      enum: [finished, failed, preempted, cancelled, lost]
    StopCause:
      enum: [preemption, cancellation, time_limit, gang_broken, scaled_down]
    LogPieceSource:
      enum: [stdout, stderr, allot]
