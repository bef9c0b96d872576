package dev.allot.api.wire;

import java.util.List;

/** {@code GET /users}, by name. */
public record UserList(List<UserStatus> users) {}
