package dev.allot.sim;

import dev.allot.api.format.Mapping;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.Policy;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A cluster, a workload and what should come of them.
 *
 * @param submissions by time, and in file order within one instant; so are changes and expectations
 * @param until {@link Millis#NEVER} runs until nothing more happens
 * @param file the mapping that it was read from, so that errors can name their lines
 */
public record Scenario(
    String about,
    QueueConfig queues,
    List<NodeSpec> nodes,
    List<Submission> submissions,
    List<Change> changes,
    long until,
    List<Expectation> expectations,
    Mapping file) {

  /** The same cluster and workload under another queue file. */
  public Scenario under(QueueConfig otherQueues) {
    return new Scenario(about, otherQueues, nodes, submissions, changes, until, expectations, file);
  }

  /** The same, with this policy in every queue. */
  public Scenario under(Policy policy) {
    Map<String, QueueSpec> entries = new HashMap<>(queues.queues());
    entries.replaceAll((_, queue) -> with(queue, policy));
    return under(new QueueConfig(with(queues.root(), policy), entries));
  }

  private static QueueSpec with(QueueSpec queue, Policy policy) {
    return new QueueSpec(
        queue.guarantee(),
        queue.limit(),
        queue.weight(),
        policy,
        queue.usageHalfLife(),
        queue.defaults(),
        queue.preemption(),
        queue.access(),
        queue.dedicatedNodes(),
        queue.onLostNode());
  }

  /**
   * A job, and how its tasks behave.
   *
   * @param spec its {@code after} names earlier jobs by their places among the submissions
   * @param runtime the work in each task; what a checkpoint has saved is not done again
   * @param uses what each task really uses, which decides what its node can lend
   * @param exitsAfter from the signal
   */
  public record Submission(
      long at,
      JobSpec spec,
      long runtime,
      long exitsAfter,
      long checkpointEvery,
      Resources uses,
      Mapping source) {}

  /** Something that an operator, or a fault, does to the running cluster. */
  public sealed interface Change {
    long at();

    record Cancel(long at, String job) implements Change {}

    record NodeDown(long at, String node) implements Change {}

    /** {@code deadline} counts from the drain's start, and may be never. */
    record Drain(long at, String node, long deadline) implements Change {}

    /** From now on, each task of these jobs really uses so much. */
    record Uses(long at, Map<String, Resources> byJob) implements Change {}

    /** Replaces the entries named. */
    record Queues(long at, Map<String, QueueSpec> entries, Mapping source) implements Change {}
  }
}
