package dev.allot.server.access;

import dev.allot.api.wire.Role;
import dev.allot.api.wire.UserLimit;
import java.util.Map;

/** The limits of users for whom an admin has set none. */
final class Limits {
  static final int NONE = Integer.MAX_VALUE;

  private Limits() {}

  static int of(UserLimit limit, Role role, Map<UserLimit, Integer> stated) {
    return stated.getOrDefault(limit, role == Role.ADMIN ? NONE : usual(limit));
  }

  /** Ample for a person and their scripts, and a small part of what a server can take. */
  private static int usual(UserLimit limit) {
    return switch (limit) {
      case RATE -> 200;
      case STREAMS -> 256;
      case JOBS -> 10_000;
      case TASKS -> 100_000;
    };
  }
}
