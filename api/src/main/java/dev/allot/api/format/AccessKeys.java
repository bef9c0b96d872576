package dev.allot.api.format;

import dev.allot.core.quota.QueueAccess;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes a queue's {@code access}. */
final class AccessKeys {
  private static final Pattern NAME =
      Pattern.compile("(" + QueueAccess.GROUP + ")?[A-Za-z_][\\w.@-]{0,63}");

  private AccessKeys() {}

  static QueueAccess read(Value value) {
    Mapping keys =
        value.mapping().allowOnly(List.of("submit", "administer", "priority", "production"));
    return new QueueAccess(
        names(keys, "submit"),
        names(keys, "administer"),
        names(keys, "priority"),
        names(keys, "production"));
  }

  static Map<String, Object> toTree(QueueAccess access) {
    return new Tree()
        .put("submit", access.submit())
        .put("administer", access.administer())
        .put("priority", access.priority())
        .put("production", access.production())
        .toMap();
  }

  private static @Nullable List<String> names(Mapping keys, String right) {
    Value value = keys.entries().get(right);
    if (value != null && value.isNull()) {
      throw value.error("is empty; write [] for nobody, or leave it out to inherit");
    }
    return value == null ? null : value.oneOrMore().stream().map(AccessKeys::name).toList();
  }

  private static String name(Value value) {
    String name = value instanceof Scalar ? value.text().strip() : "";
    if (!NAME.matcher(name).matches()) {
      throw value.error(
          "expected a user's name, group:NAME or everyone, as in [alice, group:ml], but found "
              + value.describe());
    }
    return name;
  }
}
