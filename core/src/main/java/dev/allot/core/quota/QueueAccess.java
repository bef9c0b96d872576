package dev.allot.core.quota;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who may do what in a queue. A list that is null is inherited. */
public record QueueAccess(
    @Nullable List<String> submit,
    @Nullable List<String> administer,
    @Nullable List<String> priority,
    @Nullable List<String> production) {
  public static final QueueAccess INHERIT = new QueueAccess(null, null, null, null);

  /** A list holds users' names, groups' names after {@link #GROUP}, or this. */
  public static final String EVERYONE = "everyone";

  public static final String GROUP = "group:";

  /** What can be granted. */
  public enum Right {
    SUBMIT,
    /** Acting on everyone's jobs in the queue. It includes the other rights. */
    ADMINISTER,
    /** Using a priority above 0. */
    PRIORITY,
    PRODUCTION
  }

  public @Nullable List<String> granted(Right right) {
    return switch (right) {
      case SUBMIT -> submit;
      case ADMINISTER -> administer;
      case PRIORITY -> priority;
      case PRODUCTION -> production;
    };
  }

  static boolean names(List<String> granted, String user, Collection<String> groups) {
    return granted.stream()
        .anyMatch(
            name ->
                name.startsWith(GROUP)
                    ? groups.contains(name.substring(GROUP.length()))
                    : name.equals(EVERYONE) || name.equals(user));
  }
}
