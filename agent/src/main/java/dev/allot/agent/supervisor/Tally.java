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
 * @param running unfinished attempts, those that are stopping included
 * @param ended since the data directory was made
 */
public record Tally(
    Map<String, Long> used, int jobs, int running, int stopping, Map<Outcome, Long> ended) {
  static Tally of(Journal journal, Tasks tasks) {
    Map<String, Long> used = new HashMap<>();
    Set<Long> jobs = new HashSet<>();
    int running = 0;
    int stopping = 0;
    for (Entry entry : journal.entries()) {
      if (entry.exit() == null) {
        entry.resources().forEach((name, amount) -> used.merge(name, amount, Long::sum));
        jobs.add(entry.attempt().job());
        Task task = tasks.get(entry.attempt());
        running++;
        stopping += task != null && task.isStopping() ? 1 : 0;
      }
    }
    return new Tally(used, jobs.size(), running, stopping, journal.ended());
  }

  /** A node is not told why an attempt is stopped, so every stop counts as a cancellation. */
  static Outcome outcomeOf(Exit exit) {
    Integer code = exit.code();
    if (exit.afterSignal()) {
      return Outcome.CANCELLED;
    }
    return code == null ? Outcome.LOST : code == 0 ? Outcome.FINISHED : Outcome.FAILED;
  }

  static Tally decode(Decoder in) {
    return new Tally(in.amounts(), in.integer(), in.integer(), in.integer(), in.outcomes());
  }

  Encoder encode(Encoder out) {
    return out.amounts(used).number(jobs).number(running).number(stopping).outcomes(ended);
  }
}
