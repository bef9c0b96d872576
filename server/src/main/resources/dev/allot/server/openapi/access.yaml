paths:
  /api/v1/whoami:
    get:
      operationId: whoami
      summary: The caller's token and user.
      responses:
        '200':
          description: Who is calling.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Identity'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/users:
    get:
      operationId: listUsers
      summary: All users, by name. For admins.
      responses:
        '200':
          description: The users.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UserList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addUser
      summary: Add a user. For admins.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UserRequest'}
          application/yaml:
            schema: {$ref: '#/components/schemas/UserRequest'}
      responses:
        '201':
          description: The user.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UserStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/users/{name}:
    get:
      operationId: showUser
      summary: One user. For admins.
      parameters:
        - $ref: '#/components/parameters/user_name'
      responses:
        '200':
          description: The user.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UserStatus'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: changeUser
      summary: Change what the body states, and keep the rest. For admins.
      parameters:
        - $ref: '#/components/parameters/user_name'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UserRequest'}
          application/yaml:
            schema: {$ref: '#/components/schemas/UserRequest'}
      responses:
        '200':
          description: The user.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UserStatus'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeUser
      summary: Remove a user and their tokens; by force, cancel their jobs too. For admins.
      parameters:
        - $ref: '#/components/parameters/user_name'
        - $ref: '#/components/parameters/force'
      responses:
        '200':
          description: The user that was removed.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UserStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/users/{name}/tokens:
    delete:
      operationId: revokeUsersTokens
      summary: Revoke all of a user's tokens. For admins.
      parameters:
        - $ref: '#/components/parameters/user_name'
      responses:
        '200':
          description: The tokens that were revoked.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TokenList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tokens:
    post:
      operationId: issueToken
      summary: Issue a token. Only an admin can issue one for another user or an agent.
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
    get:
      operationId: listTokens
      summary: The caller's tokens, or for an admin everyone's.
      parameters:
        - $ref: '#/components/parameters/token_user'
      responses:
        '200':
          description: The tokens, without their secrets.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TokenList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tokens/{id}:
    delete:
      operationId: revokeToken
      summary: Revoke a token, and close what is open with it.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The token that was revoked.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TokenList'}
        default: {$ref: '#/components/responses/Problem'}
components:
  parameters:
    user_name:
      name: name
      in: path
      required: true
      schema: {type: string}
    token_user:
      name: user
      in: query
      description: Only this user's.
      schema: {type: string}
  schemas:
    Role: {type: string, enum: [admin, user, viewer, agent]}
    Identity:
      type: object
      required: [token]
      properties:
        token: {$ref: '#/components/schemas/TokenStatus'}
        user: {$ref: '#/components/schemas/UserStatus'}
    UserRequest:
      type: object
      properties:
        name: {type: string, description: 'Required to add a user, and not allowed to change one.'}
        role: {$ref: '#/components/schemas/Role'}
        groups: {type: array, items: {type: string}}
        root: {type: boolean}
        limits:
          type: object
          description: Each a number, `default` or `unlimited`.
          propertyNames: {$ref: '#/components/schemas/UserLimit'}
          additionalProperties: {type: [integer, string]}
    UserStatus:
      type: object
      required: [name, role, groups, root, limits]
      properties:
        name: {type: string, description: Also the system account under which their jobs run.}
        role: {$ref: '#/components/schemas/Role'}
        groups: {type: array, items: {type: string}}
        root: {type: boolean, description: Whether their jobs may run with uid 0.}
        limits:
          type: object
          description: Those in force; one that is absent is unlimited.
          propertyNames: {$ref: '#/components/schemas/UserLimit'}
          additionalProperties: {type: integer}
    UserLimit: {type: string, enum: [rate, streams, jobs, tasks]}
    UserList:
      type: object
      required: [users]
      properties:
        users: {type: array, items: {$ref: '#/components/schemas/UserStatus'}}
    TokenRequest:
      type: object
      properties:
        user: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        node: {type: string, description: The one node for which an agent's token is good.}
        label: {type: string}
        expires_in: {$ref: '#/components/schemas/WrittenDuration'}
    TokenIssued:
      type: object
      required: [token, status]
      properties:
        token: {type: string}
        status: {$ref: '#/components/schemas/TokenStatus'}
    TokenStatus:
      type: object
      required: [id, role, created_at]
      properties:
        id: {type: string}
        user: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        node: {type: string}
        label: {type: string}
        created_by: {type: string}
        created_at: {$ref: '#/components/schemas/Instant'}
        expires_at: {$ref: '#/components/schemas/Instant'}
    TokenList:
      type: object
      required: [tokens]
      properties:
        tokens: {type: array, items: {$ref: '#/components/schemas/TokenStatus'}}
