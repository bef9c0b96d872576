package dev.allot.core.job;

import dev.allot.core.Millis;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import dev.allot.core.storage.VolumeUse;
import java.util.List;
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
 * @param minAvailable how many healthy tasks of a service a drain leaves; null for all but one
 * @param maxRunning how many tasks may be in line or running at once, or 0 for all
 * @param hold whether its waiting tasks are kept from starting
 * @param only the tasks that run, in order; empty for all
 * @param onLostNode null for its queue's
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
    Constraints constraints,
    int retries,
    long retryBackoff,
    boolean requeue,
    long grace,
    List<VolumeUse> volumes,
    JobKind kind,
    @Nullable Integer minAvailable,
    List<Dependency> after,
    int maxRunning,
    boolean hold,
    List<TaskRange> only,
    @Nullable OnLostNode onLostNode) {
  public static final int MAX_COUNT = 1_000_000;
  public static final int MAX_GANG = 10_000;

  public JobSpec {
    volumes = List.copyOf(volumes);
    after = List.copyOf(after);
    only = List.copyOf(only);
  }

  public Rank rank() {
    return new Rank(tier, priority);
  }

  /** How many tasks run. */
  public int size() {
    return only.isEmpty()
        ? count
        : only.stream().mapToInt(range -> range.to() - range.from()).sum();
  }

  public Builder toBuilder() {
    return new Builder(name)
        .queue(queue)
        .user(user)
        .resources(resources)
        .count(count)
        .gang(gang)
        .same(same)
        .tier(tier)
        .priority(priority)
        .timeLimit(timeLimit)
        .constraints(constraints)
        .retries(retries)
        .retryBackoff(retryBackoff)
        .requeue(requeue)
        .grace(grace)
        .volumes(volumes)
        .kind(kind)
        .minAvailable(minAvailable)
        .after(after)
        .maxRunning(maxRunning)
        .hold(hold)
        .only(only)
        .onLostNode(onLostNode);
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
    private Constraints constraints = Constraints.NONE;
    private int retries;
    private long retryBackoff = Millis.SECOND;
    private boolean requeue = true;
    private long grace;
    private List<VolumeUse> volumes = List.of();
    private JobKind kind = JobKind.BATCH;
    private @Nullable Integer minAvailable;
    private List<Dependency> after = List.of();
    private int maxRunning;
    private boolean hold;
    private List<TaskRange> only = List.of();
    private @Nullable OnLostNode onLostNode;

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

    public Builder constraints(Constraints constraints) {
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

    public Builder kind(JobKind kind) {
      this.kind = kind;
      return this;
    }

    public Builder minAvailable(@Nullable Integer minAvailable) {
      this.minAvailable = minAvailable;
      return this;
    }

    public Builder after(List<Dependency> after) {
      this.after = after;
      return this;
    }

    public Builder maxRunning(int maxRunning) {
      this.maxRunning = maxRunning;
      return this;
    }

    public Builder hold(boolean hold) {
      this.hold = hold;
      return this;
    }

    public Builder only(List<TaskRange> only) {
      this.only = only;
      return this;
    }

    public Builder onLostNode(@Nullable OnLostNode onLostNode) {
      this.onLostNode = onLostNode;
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
          volumes,
          kind,
          minAvailable,
          after,
          maxRunning,
          hold,
          only,
          onLostNode);
    }
  }
}
