package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.node.NodeCondition;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@link Pool} of a machine: its attempts, and the room that is held in it. */
public final class Node {
  private final long ordinal;
  private final Pool pool;
  private final Account account = new Account();
  private final Amounts available = new Amounts();

  final List<Attempt> attempts = new ArrayList<>();

  /** In the order in which they were told to stop; stuck ones are left out. */
  final List<Attempt> stopping = new ArrayList<>();

  /** Oldest first. */
  final List<Plan> holds = new ArrayList<>();

  NodeSpec spec;
  // Copied from the spec, which a scan of all nodes would otherwise have to fetch.
  @Nullable String onlyUser;
  NodeCondition condition = NodeCondition.NORMAL;
  List<Queue> owners = List.of();
  Amounts capacity = new Amounts();
  private @Nullable Gpus gpus;
  boolean reachable;
  boolean gained;
  boolean vacating;
  int services;
  private long gpusTakenBefore;

  // Links of the RoomIndex, kept here so that moving a node allocates nothing.
  int cell = RoomIndex.NO_CELL;
  @Nullable Node previousInCell;
  @Nullable Node nextInCell;

  Node(NodeSpec spec, long ordinal, Pool pool) {
    this.pool = pool;
    this.spec = spec;
    this.ordinal = ordinal;
  }

  public String name() {
    return spec.name();
  }

  public NodeSpec spec() {
    return spec;
  }

  /** Rises in the order of joining; it breaks ties. */
  public long ordinal() {
    return ordinal;
  }

  public Pool pool() {
    return pool;
  }

  public Amounts capacity() {
    return capacity;
  }

  public boolean isReachable() {
    return reachable;
  }

  public @Nullable String onlyUser() {
    return onlyUser;
  }

  public NodeCondition condition() {
    return condition;
  }

  /** Whether anything new may start here. */
  public boolean isOpen() {
    return reachable && condition.cordon() == null;
  }

  /** The queues that it is dedicated to; none if it serves all. */
  public List<Queue> owners() {
    return owners;
  }

  public Account account() {
    return account;
  }

  public List<Attempt> attempts() {
    return Collections.unmodifiableList(attempts);
  }

  public List<Attempt> stopping() {
    return Collections.unmodifiableList(stopping);
  }

  public List<Plan> holds() {
    return Collections.unmodifiableList(holds);
  }

  /** What a new task may take now without delaying a claimant. */
  public Amounts available() {
    return available;
  }

  /** The devices with every attempt and hold on them. The caller must not change them. */
  public Gpus gpus() {
    if (gpus == null) {
      gpus = Gpus.taken(this, _ -> true, null);
    }
    return gpus;
  }

  /** How many of a job's attempts could start now. */
  public int slots(Job job) {
    int slots = available.slots(job.request());
    return slots > 0 && Gpus.areAskedBy(job) ? Math.min(slots, gpus().slots(job)) : slots;
  }

  /** The devices for an attempt that starts now. */
  List<Integer> chooseGpus(Job job) {
    return Gpus.areAskedBy(job) ? gpus().copy().take(job, (_, _) -> 0) : List.of();
  }

  /** Whether a claimant can move into its hold here now, without delaying another. */
  public boolean isReadyFor(Plan plan) {
    Amounts request = plan.job().request();
    for (int d = 0; d < request.size(); d++) {
      long needed = request.get(d) * plan.membersOn(this);
      if (needed > 0 && (needed > free(d) || needed > free(d) - promised(d, plan))) {
        return false;
      }
    }
    return !Gpus.areAskedBy(plan.job())
        || Gpus.taken(this, _ -> true, plan).slots(plan.job()) >= plan.membersOn(this);
  }

  /** Returns whether a task may fit that did not before. */
  boolean updateAvailable() {
    long gpusTaken = account.demand(Dimensions.GPU);
    boolean grew = gpusTaken < gpusTakenBefore;
    gpusTakenBefore = gpusTaken;
    gpus = null;
    for (int d = 0; d < Math.max(capacity.size(), available.size()); d++) {
      long now = Math.max(0, free(d) - (holds.isEmpty() ? 0 : promised(d, null)));
      grew |= now > available.get(d);
      available.set(d, now);
    }
    return grew;
  }

  private long free(int dimension) {
    return capacity.get(dimension) - account.occupied(dimension);
  }

  /**
   * How much of the free room the holds need. Each hold counts only on attempts that were stopping
   * when it was made, so a later, slower exit never delays it.
   */
  private long promised(int dimension, @Nullable Plan except) {
    long promised = 0;
    long shortfall = 0;
    int next = 0;
    for (Plan hold : holds) {
      for (; next < stopping.size(); next++) {
        Attempt attempt = stopping.get(next);
        Attempt.Stop stop = requireNonNull(attempt.stop);
        if (stop.firstPlan() > hold.id()) {
          break;
        } else if (except == null || !stop.isFor(except)) {
          shortfall -= attempt.job().request().get(dimension);
        }
      }
      if (!hold.equals(except)) {
        shortfall += hold.job().request().get(dimension) * hold.membersOn(this);
        promised = Math.max(promised, shortfall);
      }
    }
    return promised;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(ordinal);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Node node && node.ordinal == ordinal && node.pool == pool;
  }

  @Override
  public String toString() {
    return name();
  }
}
