paths:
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
components:
  schemas:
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
