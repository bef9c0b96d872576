package dev.allot.api.wire;

import dev.allot.core.figures.QueueFigures;
import dev.allot.core.figures.QueueFigures.Load;
import dev.allot.core.job.Outcome;
import dev.allot.core.quota.Policy;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;

/**
 * A queue now, with the queues below it.
 *
 * @param running every attempt that has room, including those {@code underNotice} of preemption
 * @param held room kept for claimants
 * @param revocableRunning like {@code revocableWaiting}, part of no other load
 * @param volumes how many, as its {@code tasks}, and their disk
 * @param coveredWaiting tasks that a guarantee covers and that have not started
 * @param preempted attempts, since the queue was made
 */
public record QueueStatus(
    String path,
    boolean leaf,
    double weight,
    Policy policy,
    Resources guarantee,
    Limit limit,
    Resources fairShare,
    Resources steadyShare,
    double dominantShare,
    Load running,
    Load underNotice,
    Load held,
    Load waiting,
    Load revocableRunning,
    Load revocableWaiting,
    Load volumes,
    long coveredWaiting,
    int runningJobs,
    int pendingJobs,
    long preempted,
    ResourceSeconds lostSuffered,
    ResourceSeconds lostCaused) {
  /** Of every tier. */
  public long tasksRunning() {
    return running.tasks() + revocableRunning.tasks();
  }

  /** Of every tier, with room held or not. */
  public long tasksPending() {
    return waiting.tasks() + held.tasks() + revocableWaiting.tasks();
  }

  public static QueueStatus of(QueueFigures queue) {
    QueueFigures.Gauges now = queue.now();
    QueueFigures.Counters total = queue.total();
    return new QueueStatus(
        queue.path(),
        queue.leaf(),
        queue.weight(),
        queue.policy(),
        queue.guarantee(),
        new Limit(queue.limit()),
        queue.fairShare(),
        queue.steadyShare(),
        queue.dominantShare(),
        now.running(),
        now.underNotice(),
        now.held(),
        now.waiting(),
        now.revocableRunning(),
        now.revocableWaiting(),
        now.volumes(),
        now.coveredWaiting(),
        now.runningJobs(),
        now.pendingJobs(),
        total.attemptsEnded().getOrDefault(Outcome.PREEMPTED, 0L),
        total.lostSuffered(),
        total.lostCaused());
  }
}
