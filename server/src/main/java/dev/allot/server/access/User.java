package dev.allot.server.access;

import dev.allot.api.wire.Json;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.UserLimit;
import dev.allot.api.wire.UserStatus;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * A user, as stored. The name is also that of their system account, so that two people can never
 * reach each other's processes or files by sharing one.
 *
 * @param limits those that an admin has set; {@link Limits#NONE} lifts one
 */
record User(
    String name, Role role, List<String> groups, boolean root, Map<UserLimit, Integer> limits) {
  static User named(String name) {
    return new User(name, Role.USER, List.of(), false, Map.of());
  }

  UserStatus status() {
    Map<UserLimit, Integer> inForce = new EnumMap<>(UserLimit.class);
    for (UserLimit limit : UserLimit.values()) {
      inForce.put(limit, Limits.of(limit, role, limits));
    }
    inForce.values().removeIf(most -> most == Limits.NONE);
    return new UserStatus(name, role, groups, root, inForce);
  }

  /** For the event of a change. */
  String describe() {
    StringJoiner facts = new StringJoiner("; ").add("role " + Json.name(role));
    if (!groups.isEmpty()) {
      facts.add("groups " + String.join(", ", groups));
    }
    if (root) {
      facts.add("may run as root");
    }
    new TreeMap<>(limits)
        .forEach(
            (limit, most) ->
                facts.add(Json.name(limit) + " " + (most == Limits.NONE ? "unlimited" : most)));
    return facts.toString();
  }
}
