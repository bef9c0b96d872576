package dev.allot.agent.supervisor;

import dev.allot.core.job.Exit;
import dev.allot.core.job.Outcome;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The node's tasks in numbers.
 *
 * @param used what the unfinished attempts were given
 * @param lent the same for revocable ones, which {@code used} leaves out
 * @param running unfinished attempts, those that are stopping included
 * @param evicting those of the stopping ones that were evicted
 * @param ended since the data directory was made
 */
public record Tally(
    Map<String, Long> used,
    Map<String, Long> lent,
    int jobs,
    int running,
    int stopping,
    int evicting,
    Map<Outcome, Long> ended) {
  /** Each counts from the moment of its kill. */
  public long evictions() {
    return evicting + ended.getOrDefault(Outcome.PREEMPTED, 0L);
  }

  static Tally of(Journal journal, Tasks tasks) {
    Map<String, Long> used = new HashMap<>();
    Map<String, Long> lent = new HashMap<>();
    Set<Long> jobs = new HashSet<>();
    int running = 0;
    int stopping = 0;
    int evicting = 0;
    for (Entry entry : journal.entries()) {
      if (entry.exit() == null) {
        Map<String, Long> sum = entry.revocable() ? lent : used;
        entry.resources().forEach((name, amount) -> sum.merge(name, amount, Long::sum));
        jobs.add(entry.attempt().job());
        Task task = tasks.get(entry.attempt());
        running++;
        stopping += task != null && task.isStopping() ? 1 : 0;
        evicting += task != null && task.isEvicted() ? 1 : 0;
      }
    }
    return new Tally(used, lent, jobs.size(), running, stopping, evicting, journal.ended());
  }

  /** A node is not told why an attempt is stopped, so only its own evictions are preemptions. */
  static Outcome outcomeOf(Exit exit) {
    Integer code = exit.code();
    if (exit.eviction() != null) {
      return Outcome.PREEMPTED;
    } else if (exit.afterSignal()) {
      return Outcome.CANCELLED;
    }
    return code == null ? Outcome.LOST : code == 0 ? Outcome.FINISHED : Outcome.FAILED;
  }

  static Tally decode(Decoder in) {
    return new Tally(
        in.amounts(),
        in.amounts(),
        in.integer(),
        in.integer(),
        in.integer(),
        in.integer(),
        in.outcomes());
  }

  Encoder encode(Encoder out) {
    return out.amounts(used)
        .amounts(lent)
        .number(jobs)
        .number(running)
        .number(stopping)
        .number(evicting)
        .outcomes(ended);
  }
}
