package dev.allot.core.cluster;

import dev.allot.core.event.Reason;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The counters of one queue and those below it. Only applying an event moves them. */
@SuppressWarnings("EnumOrdinal") // The ordinals only index arrays in memory, on the hottest path.
public final class Totals {
  private static final List<JobState> FINAL_STATES =
      List.of(JobState.SUCCEEDED, JobState.FAILED, JobState.CANCELLED);
  private static final List<Long> WAIT_BOUNDS = QueueFigures.Waits.BOUNDS_MILLIS;

  private long jobsSubmitted;
  private final long[] jobsEnded = new long[JobState.values().length];
  private final long[] attemptsEnded = new long[Outcome.values().length];
  private final long[][] preemptions = new long[Reason.values().length][Tier.values().length];
  private final long[] waits = new long[WAIT_BOUNDS.size() + 1];
  private long waitedMillis;
  private Resources preempted = Resources.NONE;
  private ResourceSeconds lostSuffered = ResourceSeconds.NONE;
  private ResourceSeconds lostCaused = ResourceSeconds.NONE;

  public QueueFigures.Counters counters() {
    Map<JobState, Long> byState = new EnumMap<>(JobState.class);
    FINAL_STATES.forEach(state -> byState.put(state, jobsEnded[state.ordinal()]));
    Map<Outcome, Long> byOutcome = new EnumMap<>(Outcome.class);
    for (Outcome outcome : Outcome.values()) {
      byOutcome.put(outcome, attemptsEnded[outcome.ordinal()]);
    }
    List<QueueFigures.Preemptions> byCause = new ArrayList<>();
    for (Reason reason : Reason.values()) {
      for (Tier tier : Tier.values()) {
        byCause.add(
            new QueueFigures.Preemptions(
                reason, tier, preemptions[reason.ordinal()][tier.ordinal()]));
      }
    }
    return new QueueFigures.Counters(
        jobsSubmitted,
        byState,
        Arrays.stream(waits).sum(),
        byOutcome,
        byCause,
        preempted,
        lostSuffered,
        lostCaused,
        new QueueFigures.Waits(Arrays.stream(waits).boxed().toList(), waitedMillis));
  }

  void restore(QueueFigures.Counters saved) {
    jobsSubmitted = saved.jobsSubmitted();
    saved.jobsEnded().forEach((state, count) -> jobsEnded[state.ordinal()] = count);
    saved.attemptsEnded().forEach((outcome, count) -> attemptsEnded[outcome.ordinal()] = count);
    saved
        .preemptions()
        .forEach(
            each -> preemptions[each.reason().ordinal()][each.tier().ordinal()] = each.attempts());
    Arrays.setAll(waits, saved.waits().counts()::get);
    waitedMillis = saved.waits().sumMillis();
    preempted = saved.preempted();
    lostSuffered = saved.lostSuffered();
    lostCaused = saved.lostCaused();
  }

  void jobSubmitted() {
    jobsSubmitted++;
  }

  void jobEnded(JobState state) {
    jobsEnded[state.ordinal()]++;
  }

  void attemptStarted(long waited) {
    int bucket = 0;
    while (bucket < WAIT_BOUNDS.size() && waited > WAIT_BOUNDS.get(bucket)) {
      bucket++;
    }
    waits[bucket]++;
    waitedMillis += waited;
  }

  void attemptEnded(Outcome outcome) {
    attemptsEnded[outcome.ordinal()]++;
  }

  void suffered(Reason reason, Tier tier, Resources resources, ResourceSeconds lost) {
    preemptions[reason.ordinal()][tier.ordinal()]++;
    preempted = preempted.plus(resources);
    lostSuffered = lostSuffered.plus(lost);
  }

  void caused(ResourceSeconds lost) {
    lostCaused = lostCaused.plus(lost);
  }
}
