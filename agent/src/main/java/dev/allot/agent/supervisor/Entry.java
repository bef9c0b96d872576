package dev.allot.agent.supervisor;

import dev.allot.api.isolation.Usage;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the journal holds on one attempt.
 *
 * @param leader its first process, or 0 before that is known
 * @param birth which boot and which clock tick the leader started in
 * @param savedAt its last checkpoint, or 0; filled in when it ends
 */
public record Entry(
    AttemptId attempt,
    Map<String, Long> resources,
    boolean revocable,
    Ports ports,
    int leader,
    String birth,
    long savedAt,
    @Nullable Exit exit,
    @Nullable Usage usage) {
  static Entry of(AttemptId attempt, Map<String, Long> resources, boolean revocable, Ports ports) {
    return new Entry(attempt, resources, revocable, ports, 0, "", 0, null, null);
  }

  static String birth(String boot, long tick) {
    return boot + "@" + tick;
  }

  Entry spawned(int pid, String pidBirth) {
    return new Entry(attempt, resources, revocable, ports, pid, pidBirth, 0, null, null);
  }

  Entry ended(long lastSavedAt, Exit end, @Nullable Usage measured) {
    return new Entry(attempt, resources, revocable, ports, 0, "", lastSavedAt, end, measured);
  }
}
