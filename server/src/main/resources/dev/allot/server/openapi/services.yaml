paths:
  /api/v1/jobs/{id}/scale:
    post:
      operationId: scaleService
      summary: Change how many tasks a service has. The highest-numbered ones go first.
      parameters:
        - {$ref: '#/components/parameters/id'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [count]
              properties:
                count: {type: integer, minimum: 0, maximum: 1000000}
      responses:
        '200':
          description: The count before and after.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Scaled'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/jobs/{id}/addresses:
    get:
      operationId: listJobAddresses
      summary: Say where an unfinished job's tasks listen.
      parameters:
        - {$ref: '#/components/parameters/id'}
        - {$ref: '#/components/parameters/PortName'}
        - {$ref: '#/components/parameters/UnhealthyToo'}
      responses:
        '200': {$ref: '#/components/responses/AddressList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/addresses:
    get:
      operationId: listServiceAddresses
      summary: Say where the tasks of one user's unfinished services of one name listen.
      parameters:
        - {$ref: '#/components/parameters/ServiceName'}
        - {$ref: '#/components/parameters/ServiceOwner'}
        - {$ref: '#/components/parameters/PortName'}
        - {$ref: '#/components/parameters/UnhealthyToo'}
      responses:
        '200': {$ref: '#/components/responses/AddressList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/targets:
    get:
      operationId: listTargets
      summary: List services' running tasks for Prometheus's HTTP service discovery.
      parameters:
        - {$ref: '#/components/parameters/user'}
        - {$ref: '#/components/parameters/ScrapedPort'}
      responses:
        '200':
          description: A group for each task that has the port.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  properties:
                    targets: {type: array, items: {type: string}}
                    labels: {type: object, additionalProperties: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
components:
  responses:
    AddressList:
      description: By job, task and port name.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/AddressList'}
  parameters:
    ServiceName:
      name: name
      in: query
      required: true
      schema: {type: string}
    ServiceOwner:
      name: user
      in: query
      description: Whose service it is; by default the caller's.
      schema: {type: string}
    PortName:
      name: port
      in: query
      description: Only the port of this name.
      schema: {type: string}
    ScrapedPort:
      name: port
      in: query
      schema: {type: string, default: metrics}
    UnhealthyToo:
      name: all
      in: query
      description: Also tasks that are starting, sick or stopping.
      schema: {type: boolean, default: false}
  schemas:
    Scaled:
      type: object
      properties:
        id: {type: string}
        previous: {type: integer}
        count: {type: integer}
    AddressList:
      type: object
      properties:
        addresses: {type: array, items: {$ref: '#/components/schemas/Address'}}
    Address:
      type: object
      properties:
        job: {type: string}
        task: {type: integer}
        attempt: {type: integer}
        node: {type: string}
        name: {type: string, description: The port's name.}
        host: {type: string, description: The node's address.}
        port: {type: integer}
        healthy: {type: boolean}
