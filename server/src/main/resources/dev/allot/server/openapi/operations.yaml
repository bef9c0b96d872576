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
