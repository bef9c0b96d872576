paths:
  /api/v1/nodes:
    get:
      operationId: listNodes
      summary: List the nodes.
      parameters:
        - {$ref: '#/components/parameters/ByQueue'}
      responses:
        '200':
          description: Every node, by name.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/nodes/{name}:
    get:
      operationId: getNode
      summary: Show a node.
      parameters:
        - {$ref: '#/components/parameters/NodeName'}
      responses:
        '200':
          description: The node.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeStatus'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeNode
      summary: Say that a node is dead, and free its name. A connected node with tasks is refused.
      parameters:
        - {$ref: '#/components/parameters/NodeName'}
        - {$ref: '#/components/parameters/DespiteVolumes'}
      responses:
        '200':
          description: Its tasks have ended as lost.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeRemoved'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/nodes/{name}/cordon:
    post:
      operationId: cordonNode
      summary: Start nothing new on a node.
      parameters:
        - {$ref: '#/components/parameters/NodeName'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Cordon'}
      responses:
        '200':
          description: The node.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/nodes/{name}/drain:
    post:
      operationId: drainNode
      summary: Cordon a node, move its services, and preempt what is left at the deadline.
      parameters:
        - {$ref: '#/components/parameters/NodeName'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Drain'}
      responses:
        '200':
          description: The node.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/nodes/{name}/resume:
    post:
      operationId: resumeNode
      summary: End a cordon or a drain.
      parameters:
        - {$ref: '#/components/parameters/NodeName'}
      responses:
        '200':
          description: The node.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/preempt:
    post:
      operationId: preemptJob
      summary: Preempt a job's running tasks, as an administrator of its queue.
      parameters:
        - {$ref: '#/components/parameters/PreemptedJob'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Preempt'}
      responses:
        '200':
          description: They have been given notice.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobPreempted'}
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
  parameters:
    ByQueue: {name: by_queue, in: query, description: 'With false, used_by_queue is left empty, which is much quicker on a large cluster.', schema: {type: boolean, default: true}}
    NodeName: {name: name, in: path, required: true, schema: {type: string}}
    PreemptedJob: {name: id, in: path, required: true, schema: {type: string}}
    DespiteVolumes:
      name: force
      in: query
      description: Remove it even if it has volumes, which stay on record.
      schema: {type: boolean}
  schemas:
    Cordon:
      type: object
      properties:
        reason: {type: string, maxLength: 500}
    Drain:
      type: object
      properties:
        reason: {type: string, maxLength: 500}
        deadline:
          type: string
          description: From now, such as `30m` or `never`. The default is that of a drain under way, or `1h`.
    Preempt:
      type: object
      required: [reason]
      properties:
        reason: {type: string, maxLength: 500}
    JobPreempted:
      type: object
      required: [id, tasks]
      properties:
        id: {type: string}
        tasks: {type: integer}
    NodeRemoved:
      type: object
      required: [name, tasks_lost, volumes]
      properties:
        name: {type: string}
        tasks_lost: {type: integer}
        volumes: {type: array, items: {type: string}}
    NodeStatusState: {type: string, enum: [ready, cordoned, draining, drained, unreachable, lost]}
    NodeList:
      type: object
      required: [nodes]
      properties:
        nodes: {type: array, items: {$ref: '#/components/schemas/NodeStatus'}}
    Isolation: {type: string, enum: [cgroup_v2, cgroup_v1, watched]}
    NodeStatus:
      type: object
      required: [name, state, reachable, dedicated_to, labels, resources, used, held, lendable, lent, tasks, used_by_queue]
      properties:
        name: {type: string}
        state: {$ref: '#/components/schemas/NodeStatusState'}
        reachable: {type: boolean}
        reason: {type: string, description: Why it is cordoned.}
        drain_by: {$ref: '#/components/schemas/Instant'}
        note: {type: string, description: 'What keeps it from being reachable, and what will come of that.'}
        dedicated_to: {type: array, items: {type: string}}
        isolation: {$ref: '#/components/schemas/Isolation'}
        labels: {type: object, additionalProperties: {type: string}}
        resources: {$ref: '#/components/schemas/Resources'}
        used: {$ref: '#/components/schemas/Resources'}
        held: {$ref: '#/components/schemas/Resources'}
        lendable: {$ref: '#/components/schemas/Resources'}
        lent: {$ref: '#/components/schemas/Resources'}
        tasks: {type: integer}
        used_by_queue: {type: object, additionalProperties: {$ref: '#/components/schemas/Resources'}}
