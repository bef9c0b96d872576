package dev.allot.server.metrics;

import static dev.allot.api.metrics.Exposition.seconds;

import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.ResourceRows;
import dev.allot.api.metrics.Rows;
import dev.allot.api.wire.Json;
import dev.allot.core.event.Reason;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Tier;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The {@code allot_queue_…} metrics. */
final class QueueFamilies {
  private static final List<Double> WAIT_BOUNDS =
      QueueFigures.Waits.BOUNDS_MILLIS.stream().map(Exposition::seconds).toList();

  private enum TaskState {
    DEFERRED,
    WAITING,
    HELD,
    RUNNING,
    STOPPING,
    REVOCABLE_WAITING,
    REVOCABLE_RUNNING
  }

  private enum Below {
    GUARANTEE,
    FAIR_SHARE
  }

  private QueueFamilies() {}

  static void addTo(Exposition out, List<QueueFigures> all, Set<String> resources) {
    Rows<QueueFigures> queues = out.of(all, queue -> Labels.of("queue", queue.path()));
    ResourceRows<QueueFigures> amounts = queues.byResource(_ -> resources);
    queues.info(
        "queue",
        "A queue's place in the tree. Its figures include those below it.",
        QueueFamilies::place);
    shares(queues, amounts);
    work(queues);
    starvation(queues, amounts);
    preemption(queues, amounts);
  }

  private static void shares(Rows<QueueFigures> queues, ResourceRows<QueueFigures> amounts) {
    queues.gauge("queue_weight", "The queue's weight among its siblings.", QueueFigures::weight);
    amounts.gauge("queue_guarantee", "The guarantee in force.", QueueFigures::guarantee);
    amounts.sparseGauge(
        "queue_limit", "The limit; absent where there is none.", QueueFigures::limit);
    amounts.gauge("queue_fair_share", "The fair share at present demand.", QueueFigures::fairShare);
    amounts.gauge(
        "queue_steady_share",
        "The fair share if every queue wanted everything.",
        QueueFigures::steadyShare);
    amounts.gauge(
        "queue_used",
        "What running and stopping tasks have been given.",
        queue -> queue.now().running().resources());
    amounts.gauge(
        "queue_revocable_used",
        "What revocable tasks have been given, which counts against no quota.",
        queue -> queue.now().revocableRunning().resources());
    amounts.gauge(
        "queue_held",
        "Room held for tasks whose victims are still stopping.",
        queue -> queue.now().held().resources());
    amounts.gauge(
        "queue_demand", "What all unfinished tasks ask for.", queue -> queue.now().demand());
    queues.gauge("queue_volumes", "Volumes.", queue -> (double) queue.now().volumes().tasks());
    queues
        .byResource(_ -> Set.of(Resources.DISK))
        .gauge(
            "queue_volume",
            "The size of all volumes, which counts against the limit on disk.",
            queue -> queue.now().volumes().resources());
  }

  private static void work(Rows<QueueFigures> queues) {
    queues
        .by("state", EnumSet.allOf(TaskState.class))
        .gauge(
            "queue_tasks",
            "Unfinished tasks.",
            part -> (double) tasks(part.of().now(), part.key()));
    queues.gauge(
        "queue_covered_waiting_tasks",
        "Tasks that a guarantee covers and that have not started.",
        queue -> (double) queue.now().coveredWaiting());
    queues
        .by("state", EnumSet.of(JobState.PENDING, JobState.RUNNING))
        .gauge(
            "queue_jobs",
            "Unfinished jobs.",
            part ->
                part.key() == JobState.RUNNING
                    ? part.of().now().runningJobs()
                    : part.of().now().pendingJobs());
    queues.counter(
        "queue_jobs_submitted", "Jobs accepted.", queue -> (double) queue.total().jobsSubmitted());
    queues
        .by("state", EnumSet.of(JobState.SUCCEEDED, JobState.FAILED, JobState.CANCELLED))
        .counter(
            "queue_jobs_ended",
            "Jobs that have ended.",
            part -> part.of().total().jobsEnded().getOrDefault(part.key(), 0L).doubleValue());
    queues
        .by("outcome", EnumSet.allOf(Outcome.class))
        .counter(
            "queue_attempts_ended",
            "Attempts that have given their room back.",
            part -> part.of().total().attemptsEnded().getOrDefault(part.key(), 0L).doubleValue());
    queues.histogram(
        "queue_wait_seconds",
        "From a task's becoming ready to its start.",
        WAIT_BOUNDS,
        queue ->
            new Rows.Distribution(
                queue.total().waits().counts(), seconds(queue.total().waits().sumMillis())));
  }

  private static void starvation(Rows<QueueFigures> queues, ResourceRows<QueueFigures> amounts) {
    amounts.gauge(
        "queue_guarantee_ask",
        "Wanted within the guarantee, and missing for longer than the timeout.",
        queue -> queue.belowGuarantee().ask());
    amounts.gauge(
        "queue_fair_share_ask",
        "Missing from the fair share for longer than the timeout.",
        queue -> queue.belowFairShare().ask());
    Rows<Rows.Part<QueueFigures, Below>> below = queues.by("below", EnumSet.allOf(Below.class));
    below.gauge(
        "queue_present_starvation_seconds",
        "How long the ask has been above zero.",
        part -> seconds(starved(part).presentMillis()));
    below.counter(
        "queue_starved_seconds",
        "Time with an ask above zero.",
        part -> seconds(starved(part).totalMillis()));
    below.counter(
        "queue_starvation_spells",
        "How often the ask rose above zero.",
        part -> (double) starved(part).spells());
  }

  private static void preemption(Rows<QueueFigures> queues, ResourceRows<QueueFigures> amounts) {
    record Cause(Reason reason, Tier tier) {}
    List<Cause> causes =
        EnumSet.allOf(Reason.class).stream()
            .flatMap(
                reason ->
                    EnumSet.allOf(Tier.class).stream()
                        .filter(reason::canTake)
                        .map(tier -> new Cause(reason, tier)))
            .toList();
    queues.gauge(
        "queue_under_notice_tasks",
        "Victims that have had their notice and are still there.",
        queue -> (double) queue.now().underNotice().tasks());
    amounts.gauge(
        "queue_under_notice",
        "What victims under notice still have.",
        queue -> queue.now().underNotice().resources());
    queues
        .by(
            _ -> causes,
            cause ->
                Labels.of("reason", Json.name(cause.reason()), "tier", Json.name(cause.tier())))
        .counter(
            "queue_preemptions",
            "The queue's attempts that were preempted, by the victim's tier.",
            part -> (double) preemptions(part.of(), part.key().reason(), part.key().tier()));
    amounts.counter(
        "queue_preempted", "What the preempted attempts had.", queue -> queue.total().preempted());
    amounts.secondsCounter(
        "queue_lost_work_suffered",
        "Work that the queue's tasks lost to preemption.",
        queue -> queue.total().lostSuffered());
    amounts.secondsCounter(
        "queue_lost_work_caused",
        "Work that victims lost to the queue's claims.",
        queue -> queue.total().lostCaused());
  }

  private static Labels place(QueueFigures queue) {
    boolean root = queue.path().equals(QueueConfig.ROOT);
    return Labels.of(
        "parent",
        root ? "" : QueueConfig.parentOf(queue.path()),
        "leaf",
        String.valueOf(queue.leaf()));
  }

  private static long tasks(QueueFigures.Gauges now, TaskState state) {
    return switch (state) {
      case DEFERRED -> now.deferred().tasks();
      case WAITING -> now.waiting().tasks();
      case HELD -> now.held().tasks();
      case RUNNING -> now.running().tasks() - now.stopping().tasks();
      case STOPPING -> now.stopping().tasks();
      case REVOCABLE_WAITING -> now.revocableWaiting().tasks();
      case REVOCABLE_RUNNING -> now.revocableRunning().tasks();
    };
  }

  private static long preemptions(QueueFigures queue, Reason reason, Tier tier) {
    for (QueueFigures.Preemptions each : queue.total().preemptions()) {
      if (each.reason() == reason && each.tier() == tier) {
        return each.attempts();
      }
    }
    return 0;
  }

  private static QueueFigures.Starvation starved(Rows.Part<QueueFigures, Below> part) {
    return part.key() == Below.GUARANTEE ? part.of().belowGuarantee() : part.of().belowFairShare();
  }
}
