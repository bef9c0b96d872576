package dev.allot.sim.trace;

import dev.allot.api.format.InputException;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of a history, and the rows that gave none. Exports are not in order of submission, so
 * all jobs are kept; they share what they have in common, and take about 100 bytes each.
 */
public final class Trace {
  private static final int MAX_JOBS = 20_000_000;

  private final Attribute usualQueue;
  private final List<TraceJob> jobs = new ArrayList<>();
  private final Map<String, Skipped> skipped = new LinkedHashMap<>();
  private final Map<Ask, Ask> asks = new HashMap<>();
  private final Map<Map<Attribute, String>, Map<Attribute, String>> owners = new HashMap<>();

  /** The size of the cluster, if the file shows it. */
  @Nullable Resources pool;

  /** What a reader had to assume. */
  final List<String> warnings = new ArrayList<>();

  /** {@code usualQueue} sends jobs to queues unless the user names another attribute. */
  Trace(Attribute usualQueue) {
    this.usualQueue = usualQueue;
  }

  Attribute usualQueue() {
    return usualQueue;
  }

  List<TraceJob> jobs() {
    return jobs;
  }

  public List<Skipped> skipped() {
    return List.copyOf(skipped.values());
  }

  /** Makes each job's time limit its run time, as if users knew it beforehand. */
  public void assumeExactLimits() {
    jobs.replaceAll(
        job ->
            new TraceJob(
                job.name(),
                job.line(),
                job.submittedAt(),
                job.runtime(),
                job.runtime(),
                job.ask(),
                job.owner()));
  }

  /** Adds the job of a row, or counts the {@link Skip} that reading it throws. */
  void add(int line, Supplier<TraceJob> row) {
    if (jobs.size() == MAX_JOBS) {
      throw new InputException("", line, "there are more than the limit of " + MAX_JOBS + " jobs");
    }
    try {
      TraceJob job = row.get();
      jobs.add(
          new TraceJob(
              job.name(),
              line,
              job.submittedAt(),
              job.runtime(),
              job.timeLimit(),
              asks.computeIfAbsent(job.ask(), ask -> ask),
              owners.computeIfAbsent(job.owner(), owner -> owner)));
    } catch (Skip skip) {
      skip(line, skip.reason());
    }
  }

  void skip(int line, String reason) {
    skipped.merge(reason, new Skipped(reason, 1, line), Skipped::plus);
  }

  /** Puts the jobs in order of submission, and refuses a file that gave none. */
  Trace finish() {
    if (jobs.isEmpty()) {
      throw nothingToReplay(skipped());
    }
    jobs.sort(Comparator.comparingLong(TraceJob::submittedAt));
    return this;
  }

  static InputException nothingToReplay(List<Skipped> skipped) {
    return new InputException(
        "",
        0,
        skipped.stream()
            .map(each -> "; skipped " + each.describe())
            .collect(Collectors.joining("", "there is no job to replay", "")));
  }
}
