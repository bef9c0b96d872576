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
