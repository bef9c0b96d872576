package dev.allot.core.job;

import dev.allot.core.Millis;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import dev.allot.core.storage.VolumeUse;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler needs to know of a job. How its tasks are run is the driver's business.
 *
 * @param resources per task; null asks for the queue's defaults, which admission fills in
 * @param same for a gang, a label whose value all its nodes share
 * @param timeLimit per attempt, or {@link Millis#NEVER}
 * @param retries how often a failed task is started again
 * @param retryBackoff the wait before the first retry; it doubles with each further one
 * @param requeue whether a preempted task is queued again
 * @param grace notice asked for beyond the queue's, or 0
 */
public record JobSpec(
    String name,
    String queue,
    String user,
    @Nullable Resources resources,
    int count,
    boolean gang,
    @Nullable String same,
    Tier tier,
    int priority,
    long timeLimit,
    Map<String, String> constraints,
    int retries,
    long retryBackoff,
    boolean requeue,
    long grace,
    List<VolumeUse> volumes) {
  public static final int MAX_COUNT = 1_000_000;
  public static final int MAX_GANG = 10_000;

  public JobSpec {
    volumes = List.copyOf(volumes);
    constraints =
        constraints.isEmpty()
            ? Map.of()
            : Collections.unmodifiableSortedMap(new TreeMap<>(constraints));
  }

  public Rank rank() {
    return new Rank(tier, priority);
  }

  public JobSpec withResources(Resources filledIn) {
    return new JobSpec(
        name,
        queue,
        user,
        filledIn,
        count,
        gang,
        same,
        tier,
        priority,
        timeLimit,
        constraints,
        retries,
        retryBackoff,
        requeue,
        grace,
        volumes);
  }

  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** Starts from the default of every field. */
  public static final class Builder {
    private final String name;
    private String queue = QueueConfig.DEFAULT_QUEUE;
    private String user = "";
    private @Nullable Resources resources;
    private int count = 1;
    private boolean gang;
    private @Nullable String same;
    private Tier tier = Tier.STANDARD;
    private int priority;
    private long timeLimit = Millis.NEVER;
    private Map<String, String> constraints = Map.of();
    private int retries;
    private long retryBackoff = Millis.SECOND;
    private boolean requeue = true;
    private long grace;
    private List<VolumeUse> volumes = List.of();

    private Builder(String name) {
      this.name = name;
    }

    public Builder queue(String queue) {
      this.queue = queue;
      return this;
    }

    public Builder user(String user) {
      this.user = user;
      return this;
    }

    public Builder resources(@Nullable Resources resources) {
      this.resources = resources;
      return this;
    }

    public Builder count(int count) {
      this.count = count;
      return this;
    }

    public Builder gang(boolean gang) {
      this.gang = gang;
      return this;
    }

    public Builder same(@Nullable String same) {
      this.same = same;
      return this;
    }

    public Builder tier(Tier tier) {
      this.tier = tier;
      return this;
    }

    public Builder priority(int priority) {
      this.priority = priority;
      return this;
    }

    public Builder timeLimit(long timeLimit) {
      this.timeLimit = timeLimit;
      return this;
    }

    public Builder constraints(Map<String, String> constraints) {
      this.constraints = constraints;
      return this;
    }

    public Builder retries(int retries) {
      this.retries = retries;
      return this;
    }

    public Builder retryBackoff(long retryBackoff) {
      this.retryBackoff = retryBackoff;
      return this;
    }

    public Builder requeue(boolean requeue) {
      this.requeue = requeue;
      return this;
    }

    public Builder grace(long grace) {
      this.grace = grace;
      return this;
    }

    public Builder volumes(List<VolumeUse> volumes) {
      this.volumes = volumes;
      return this;
    }

    public JobSpec build() {
      return new JobSpec(
          name,
          queue,
          user,
          resources,
          count,
          gang,
          same,
          tier,
          priority,
          timeLimit,
          constraints,
          retries,
          retryBackoff,
          requeue,
          grace,
          volumes);
    }
  }
}
