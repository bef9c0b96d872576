package dev.allot.core.quota;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Cohort;
import dev.allot.core.cluster.Gpus;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Queue;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Rank;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import dev.allot.core.text.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Refuses the jobs that could never run as asked. */
public final class AdmissionRules {
  /** Jobs may name resources that no node has yet, but every name widens every vector. */
  private static final int MOST_DIMENSIONS = 64;

  /** Keeps every sum of demand exact. */
  private static final long MOST_DEMAND = Long.MAX_VALUE / 2;

  private final Cluster cluster;
  private final Coverage coverage;

  public AdmissionRules(Cluster cluster, Coverage coverage) {
    this.cluster = cluster;
    this.coverage = coverage;
  }

  /** Returns the job as it would be admitted, with its queue's defaults filled in. */
  public Job check(JobSpec submitted) {
    Queue queue = leafNamed(submitted.queue());
    Resources resources = requireNonNullElse(submitted.resources(), queue.defaults());
    checkSize(resources, submitted.size());
    Job job =
        new Job(
            cluster.jobs().nextId(),
            submitted.toBuilder().resources(resources).build(),
            queue,
            cluster.now(),
            cluster.dimensions());
    checkGrace(job);
    checkDevices(job);
    checkLimits(job);
    if (submitted.tier() == Tier.PRODUCTION) {
      checkProductionIsCovered(job, submitted.size());
    }
    return job;
  }

  /** For a service that is to get more tasks. */
  public void checkGrowth(Job job, int tasks) {
    checkSize(job.shape().resources(), tasks);
    if (job.spec().tier() == Tier.PRODUCTION) {
      checkProductionIsCovered(job, tasks);
    }
  }

  public Queue leafNamed(String path) {
    Queue queue = cluster.queues().find(path);
    if (queue != null && queue.isLeaf()) {
      return queue;
    }
    List<String> leaves =
        cluster.queues().leaves().stream()
            .filter(leaf -> queue == null || leaf.isWithin(queue))
            .map(Queue::path)
            .toList();
    String problem =
        queue == null
            ? "there is no queue '%s'; "
            : "queue '%s' has children, and jobs go in leaves; ";
    throw new Refusal(
        Refusal.Kind.INVALID,
        List.of("queue"),
        problem.formatted(path) + Suggestions.hint(path, leaves));
  }

  private void checkSize(Resources resources, int count) {
    Dimensions dimensions = cluster.dimensions();
    resources
        .amounts()
        .forEach(
            (name, amount) -> {
              if (!dimensions.knows(name) && dimensions.size() >= MOST_DIMENSIONS) {
                throw new Refusal(
                    Refusal.Kind.INVALID,
                    List.of("resources", name),
                    "no node has '%s', and the cluster already knows its most of %d resource names"
                        .formatted(name, MOST_DIMENSIONS));
              }
              long unfinished =
                  Stream.of(Pool.values())
                      .mapToLong(
                          pool ->
                              cluster
                                  .queues()
                                  .root()
                                  .holdings(pool)
                                  .account()
                                  .unfinished(dimensions.of(name)))
                      .sum();
              if (amount > (MOST_DEMAND - unfinished) / count) {
                throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    List.of("resources", name),
                    "with this job, unfinished tasks would ask for more than %s %s in all"
                        .formatted(Units.format(name, MOST_DEMAND), name));
              }
            });
  }

  private static void checkDevices(Job job) {
    for (String name : job.shape().resources().names()) {
      if (job.pool() == Pool.LENT
          && !name.equals(Resources.CPU)
          && !name.equals(Resources.MEMORY)) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            List.of("resources", name),
            "nodes lend only cpu and memory, so a revocable job cannot have " + name);
      }
    }
    if (Gpus.arePartlyAskedBy(job) && job.request().get(Dimensions.GPU) > Gpus.WHOLE) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          List.of("resources", Resources.GPU),
          "a task has whole GPUs or a fraction of one, not "
              + Units.format(Resources.GPU, job.request().get(Dimensions.GPU)));
    }
  }

  private static void checkGrace(Job job) {
    long longest = job.queue().settings().longestGrace();
    if (job.spec().grace() > longest) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          List.of("grace"),
          "queue '%s' allows a grace of at most %s".formatted(job.queue(), Millis.format(longest)));
    }
  }

  private void checkLimits(Job job) {
    for (Limit limit : job.limits()) {
      long asked = job.taskRequest().get(limit.dimension());
      if (asked > limit.stated()) {
        String name = cluster.dimensions().name(limit.dimension());
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            List.of("resources", name),
            "%s needs %s %s, but queue '%s' is limited to %s"
                .formatted(
                    job.spec().gang() ? "the gang" : "a task",
                    Units.format(name, asked),
                    name,
                    limit.queue(),
                    Units.format(name, limit.stated())));
      }
    }
  }

  private void checkProductionIsCovered(Job job, int tasks) {
    Queue queue = job.queue();
    Collection<Cohort> production =
        queue.ranks().tailMap(new Rank(Tier.PRODUCTION, Integer.MIN_VALUE)).values();
    Coverage.Gap gap =
        coverage.gap(
            queue,
            job,
            d ->
                job.request().get(d) * tasks
                    + production.stream().mapToLong(rank -> rank.account().unfinished(d)).sum());
    if (gap == null) {
      return;
    }
    String problem =
        switch (gap) {
          case Coverage.Gap.NothingGuaranteed _ -> "is guaranteed nothing that this job asks for";
          case Coverage.Gap.GuaranteedElsewhere(int d) ->
              "is guaranteed no " + cluster.dimensions().name(d);
          case Coverage.Gap.Exceeded(int d, long use) -> {
            String name = cluster.dimensions().name(d);
            yield "is guaranteed %s %s, and its production jobs would need %s"
                .formatted(
                    Units.format(name, queue.guarantee().get(d)), name, Units.format(name, use));
          }
        };
    throw new Refusal(
        Refusal.Kind.CONFLICT,
        List.of("tier"),
        "production must stay within a guarantee, but queue '%s' %s".formatted(queue, problem));
  }
}
