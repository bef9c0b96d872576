package dev.allot.core.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.Millis;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.job.Rank;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.job.TaskRange;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.view.JobView;
import dev.allot.core.view.NodeView;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished job. Its waiting tasks are bits; a {@link Task} exists only for one that has room
 * or a history. A gang is one task, number 0, with an attempt for each member.
 */
public final class Job {
  private final long id;

  private final Queue queue;
  private final long submittedAt;
  private final Shape shape;
  private final Spread spread;
  private final NodeView.Part part;
  private final Amounts request;
  private final Amounts taskRequest;
  private final BitSet ready = new BitSet(0);
  private final int[] membersByStage = new int[Stage.values().length];
  private JobSpec spec;
  private Rank rank;
  private int unfinished;
  private int noneReadyBelow;
  private int readyCount;

  final Map<Integer, Task> tasks = new HashMap<>();
  final BitSet deferred = new BitSet(0);
  List<Account> accounts = List.of();

  /** When it was submitted or, if later, released or freed by the jobs that it followed. */
  long openedAt;

  /** No new attempt has a number up to this. */
  int attemptsSkipped;

  long lastSavedAt;
  int awaitedJobs;
  int available;
  @Nullable Pins pins;
  @Nullable Long startedAt;
  boolean cancelling;
  boolean changed;
  int running;
  int succeeded;
  int failed;
  int cancelled;
  int preempted;

  /** A job that is in no cluster yet; {@code spec} has its resources filled in. */
  public Job(long id, JobSpec spec, Queue queue, long submittedAt, Dimensions dimensions) {
    this.id = id;
    this.spec = spec;
    this.queue = queue;
    this.submittedAt = submittedAt;
    this.shape = Shape.of(id, spec);
    this.rank = spec.rank();
    this.openedAt = submittedAt;
    this.part = new NodeView.Part(queue.path(), shape.resources());
    this.spread = Spread.of(spec.constraints());
    this.request = dimensions.amounts(shape.resources());
    this.taskRequest = shape.width() == 1 ? request : request.times(shape.width());
  }

  public long id() {
    return id;
  }

  public JobSpec spec() {
    return spec;
  }

  public Queue queue() {
    return queue;
  }

  public long submittedAt() {
    return submittedAt;
  }

  public Shape shape() {
    return shape;
  }

  public int width() {
    return shape.width();
  }

  public Rank rank() {
    return rank;
  }

  public Pool pool() {
    return shape.pool();
  }

  /** Its kind of job in its leaf. */
  public Holdings holdings() {
    return queue.holdings(pool());
  }

  /** The limits that its tasks count against, outermost first. */
  public List<Limit> limits() {
    return pool() == Pool.LENT ? List.of() : queue.limitsInForce();
  }

  /** What one attempt takes. */
  public Amounts request() {
    return request;
  }

  /** What one attempt takes, as a value. */
  public NodeView.Part part() {
    return part;
  }

  /** What one task takes: for a gang, all its members. */
  public Amounts taskRequest() {
    return taskRequest;
  }

  /** Every account that its tasks are charged to, but for their nodes'. */
  public List<Account> accounts() {
    return accounts;
  }

  public boolean isService() {
    return spec.kind() == JobKind.SERVICE;
  }

  /** How many of its attempts are {@linkplain Attempt#isHealthy healthy}. */
  public int available() {
    return available;
  }

  /** None of its attempts has started, or saved its work, later than this. */
  public long lastSavedAt() {
    return lastSavedAt;
  }

  public int minAvailable() {
    return requireNonNullElse(spec.minAvailable(), spec.count() - 1);
  }

  public OnLostNode onLostNode() {
    return isService()
        ? OnLostNode.REPLACE
        : requireNonNullElse(spec.onLostNode(), queue.onLostNode);
  }

  /** Counts its attempts and holds. The caller must not change it. */
  public Spread spread() {
    return spread;
  }

  /** Whether it is neither on hold nor after an unfinished job. */
  public boolean isOpen() {
    return !spec.hold() && awaitedJobs == 0;
  }

  @SuppressWarnings("EnumOrdinal") // As in Account.
  public int members(Stage stage) {
    return membersByStage[stage.ordinal()];
  }

  /** Its members in all stages. */
  int unfinished() {
    return unfinished;
  }

  public boolean isCancelling() {
    return cancelling;
  }

  /** How many tasks could start now, given room. */
  public int readyCount() {
    return readyCount;
  }

  /** The first ready task at or after {@code index}, or -1. */
  public int nextReady(int index) {
    return ready.nextSetBit(Math.max(index, noneReadyBelow));
  }

  boolean isReady(int index) {
    return ready.get(index);
  }

  /** Null unless it has volumes. */
  public @Nullable Pins pins() {
    return pins;
  }

  /** How many of its waiting attempts its volumes and its spread allow on a node. */
  public int mostOn(Node node) {
    return Math.clamp(
        spread.leftOn(node), 0, pins == null ? Integer.MAX_VALUE : pins.readyOn(node));
  }

  /** The first ready task at or after {@code index} that its volumes allow on a node, or -1. */
  public int nextReadyOn(Node node, int index) {
    return pins == null ? nextReady(index) : pins.nextReadyOn(node, index);
  }

  /** A node for each member, given those nodes in any order. */
  public List<Node> inMemberOrder(List<Node> placement) {
    return pins == null || placement.isEmpty() ? placement : pins.inMemberOrder(placement);
  }

  /** Null for a task that has only ever waited, or is over. */
  public @Nullable Task task(int index) {
    return tasks.get(index);
  }

  public Collection<Task> tasks() {
    return Collections.unmodifiableCollection(tasks.values());
  }

  public long readySince(int index) {
    Task task = tasks.get(index);
    return task == null ? openedAt : task.readySince;
  }

  /** Its attempts that have room, by task. */
  public List<Attempt> attempts() {
    return tasks.values().stream()
        .flatMap(task -> task.attempts().stream())
        .sorted(Attempt.BY_ID)
        .toList();
  }

  /** When an attempt that is signalled at the given time is killed. */
  public long killTimeFrom(long signalledAt) {
    return Millis.after(signalledAt, grace());
  }

  private long grace() {
    return queue.settings().graceFor(spec.grace());
  }

  public boolean isOver() {
    return unfinished == 0 && (cancelling || !isService());
  }

  public JobState state() {
    if (!isOver()) {
      return running > 0 ? JobState.RUNNING : JobState.PENDING;
    } else if (!isService() && failed + cancelled + preempted == 0) {
      return JobState.SUCCEEDED;
    }
    return cancelling ? JobState.CANCELLED : JobState.FAILED;
  }

  public TaskCounts counts() {
    Task gang = spec.gang() ? tasks.get(0) : null;
    int done =
        succeeded + (gang != null && running > 0 && gang.setback == null ? width() - running : 0);
    return new TaskCounts(
        unfinished - running - (done - succeeded), running, done, failed, cancelled, preempted);
  }

  public JobView view() {
    return new JobView(
        id, spec, state(), counts(), submittedAt, startedAt, cancelling, available, grace());
  }

  Task taskOrNew(int index) {
    return tasks.computeIfAbsent(index, _ -> new Task(this, index));
  }

  /** Only what no shape or request rests on may differ. */
  void amend(JobSpec amended) {
    spec = amended;
    rank = amended.rank();
  }

  @SuppressWarnings("EnumOrdinal") // As in Account.
  void count(int members, @Nullable Stage stage) {
    if (stage != null) {
      membersByStage[stage.ordinal()] += members;
      unfinished += members;
    }
  }

  /** Has a task's wait begin now. */
  void noteReady(int index, long now) {
    if (now > openedAt || tasks.containsKey(index)) {
      taskOrNew(index).readySince = now;
    }
  }

  void setReady(int from, int to) {
    ready.set(from, to);
    readyCount += to - from;
    noneReadyBelow = Math.min(noneReadyBelow, from);
  }

  void clearReady(int index) {
    ready.clear(index);
    readyCount--;
    if (index == noneReadyBelow) {
      noneReadyBelow = readyCount == 0 ? spec.count() : ready.nextSetBit(index);
    }
  }

  void clearAllReady() {
    ready.clear();
    readyCount = 0;
  }

  List<TaskRange> readyRanges() {
    return TaskRange.of(ready);
  }

  /** Ids keep hash order, and so every decision, the same from run to run. */
  @Override
  public int hashCode() {
    return Long.hashCode(id);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Job job && job.id == id;
  }
}
