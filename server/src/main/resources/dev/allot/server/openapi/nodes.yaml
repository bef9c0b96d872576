paths:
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
  /api/v1/agent:
    get:
      operationId: connectAgent
      summary: The agents' WebSocket; the one route that an agent's token opens.
      responses:
        '101':
          description: Connected.
        default: {$ref: '#/components/responses/Problem'}
components:
  schemas:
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
