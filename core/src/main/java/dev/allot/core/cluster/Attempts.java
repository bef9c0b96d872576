package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Outcome;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.view.AttemptView;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The attempts that have room, from placement to release. */
public final class Attempts {
  private final Jobs jobs;
  private final Function<Pool, Nodes> nodes;
  private final Dimensions dimensions;
  private final NavigableSet<Attempt> byDueTime =
      new TreeSet<>(Comparator.comparingLong(Attempt::dueAt).thenComparing(Attempt.BY_ID));
  private final Set<Attempt> underNotice = new LinkedHashSet<>();
  private int timeLimited;

  Attempts(Jobs jobs, Function<Pool, Nodes> nodes, Dimensions dimensions) {
    this.jobs = jobs;
    this.nodes = nodes;
    this.dimensions = dimensions;
  }

  /** Null unless that very attempt still has room. */
  public @Nullable Attempt find(AttemptId id) {
    Job job = jobs.find(id.job());
    Task task = job == null ? null : job.task(taskIndex(job, id));
    Attempt attempt = task == null ? null : task.member(id.task() - task.index());
    return attempt != null && attempt.isLive() && attempt.id().equals(id) ? attempt : null;
  }

  /** The attempt that is first to reach its time limit or to count as stuck. */
  public @Nullable Attempt firstDue() {
    return byDueTime.isEmpty() ? null : byDueTime.first();
  }

  /** The victims that count against quota and have not exited yet. */
  public Collection<Attempt> underNotice() {
    return Collections.unmodifiableSet(underNotice);
  }

  public boolean anyHasTimeLimit() {
    return timeLimited > 0;
  }

  public static List<AttemptView> views(Collection<Attempt> attempts) {
    Map<Task, List<String>> gangs = new HashMap<>();
    return attempts.stream()
        .map(
            attempt ->
                attempt.view(
                    attempt.job().spec().gang()
                        ? gangs.computeIfAbsent(attempt.task(), Attempts::nodeNames)
                        : List.of()))
        .toList();
  }

  private static List<String> nodeNames(Task gang) {
    return gang.members().stream().map(member -> member.node().name()).toList();
  }

  /** Gives a ready task room on one node for each member, pending {@link #erase} or its events. */
  public Task pencil(Job job, int index, List<Node> placement, long now) {
    Task task = job.taskOrNew(index);
    jobs.clearReady(task);
    for (int member = 0; member < placement.size(); member++) {
      Node node = placement.get(member);
      occupy(task, task.nextAttempt(member), node, node.chooseGpus(job), now);
    }
    return task;
  }

  /** Takes back a pencilled start, leaving no trace. */
  public void erase(Task task) {
    task.attempts().forEach(attempt -> vacate(attempt, Stage.WAITING));
    task.clearMembers();
    jobs.setReady(task);
  }

  Attempt get(AttemptId id) {
    return requireNonNull(find(id));
  }

  /** Confirms a pencilled attempt; in a replay, nothing was pencilled. */
  void launch(Event.Started started) {
    AttemptId id = started.attempt();
    long now = started.at();
    Attempt attempt = find(id);
    if (attempt == null) {
      Job job = jobs.get(id.job());
      Task task = job.taskOrNew(taskIndex(job, id));
      if (task.liveMembers == 0) {
        jobs.clearReady(task);
      }
      attempt = occupy(task, id, nodes.apply(job.pool()).get(started.node()), started.gpus(), now);
    }
    Job job = attempt.job();
    for (Queue level = job.queue(); level != null; level = level.parent()) {
      level.history.advance(now, dimensions.size());
      level.totals.attemptStarted(now - attempt.task().readySince);
    }
    attempt.task().attemptsMade = id.attempt();
    if (job.startedAt == null) {
      job.startedAt = now;
    }
    markRunning(attempt);
  }

  Attempt occupy(Task task, AttemptId id, Node node, List<Integer> gpus, long startedAt) {
    Job job = task.job();
    Attempt attempt = new Attempt(task, id, node, gpus, startedAt);
    task.addMember(id.task() - task.index(), attempt);
    task.liveMembers++;
    setSavedAt(attempt, startedAt);
    node.services += job.isService() ? 1 : 0;
    if (job.running++ == 0) {
      job.holdings().runningJobs.add(job);
    }
    timeLimited += hasTimeLimit(job) ? 1 : 0;
    attempt.indexOnNode = node.attempts.size();
    node.attempts.add(attempt);
    job.spread().add(node, 1);
    node.account().move(job.request(), 1, null, Stage.PENCILLED);
    jobs.move(job, 1, Stage.WAITING, Stage.PENCILLED);
    refresh(node);
    return attempt;
  }

  void markRunning(Attempt attempt) {
    setStage(attempt, Stage.RUNNING);
    watch(attempt);
  }

  void stop(Attempt attempt, Attempt.Stop stop) {
    unwatch(attempt);
    attempt.stop = stop;
    setStage(attempt, Stage.STOPPING);
    watch(attempt);
    if (stop.reason() != null && attempt.job().pool() == Pool.DECLARED) {
      underNotice.add(attempt);
    }
    attempt.node().stopping.add(attempt);
    refresh(attempt.node());
  }

  /** Undoes a stop that no driver has seen. */
  void reprieve(Attempt attempt) {
    forgetStop(attempt);
    attempt.stop = null;
    markRunning(attempt);
    refresh(attempt.node());
  }

  void setSavedAt(Attempt attempt, long savedAt) {
    attempt.savedAt = savedAt;
    attempt.job().lastSavedAt = Math.max(attempt.job().lastSavedAt, savedAt);
  }

  void setHealthy(Attempt attempt, boolean healthy) {
    recountAvailable(attempt, attempt.stage, healthy);
  }

  void markStuck(Attempt attempt) {
    unwatch(attempt);
    setStage(attempt, Stage.STUCK);
    attempt.node().stopping.remove(attempt);
    refresh(attempt.node());
  }

  void release(Attempt attempt, Outcome outcome, long now) {
    for (Queue level = attempt.job().queue(); level != null; level = level.parent()) {
      level.history.advance(now, dimensions.size());
      level.totals.attemptEnded(outcome);
    }
    if (outcome != Outcome.FINISHED && attempt.task().setback == null) {
      attempt.task().setback = outcome;
    }
    forgetStop(attempt);
    vacate(attempt, Stage.AWAITING_GANG);
  }

  private void forgetStop(Attempt attempt) {
    unwatch(attempt);
    if (attempt.stop != null) {
      underNotice.remove(attempt);
      attempt.node().stopping.remove(attempt);
    }
  }

  private void vacate(Attempt attempt, Stage next) {
    Job job = attempt.job();
    Node node = attempt.node();
    Attempt last = node.attempts.removeLast();
    if (attempt.indexOnNode < node.attempts.size()) {
      node.attempts.set(attempt.indexOnNode, last);
      last.indexOnNode = attempt.indexOnNode;
    }
    node.account().move(job.request(), 1, attempt.stage, null);
    nodes.apply(node.pool()).countSpread(job, node, -1);
    job.available -= attempt.isHealthy() ? 1 : 0;
    jobs.move(job, 1, attempt.stage, next);
    attempt.stage = next;
    attempt.task().liveMembers--;
    node.services -= job.isService() ? 1 : 0;
    if (--job.running == 0) {
      job.holdings().runningJobs.remove(job);
    }
    timeLimited -= hasTimeLimit(job) ? 1 : 0;
    refresh(node);
  }

  private void refresh(Node node) {
    nodes.apply(node.pool()).refresh(node);
  }

  private void setStage(Attempt attempt, Stage stage) {
    attempt.node().account().move(attempt.job().request(), 1, attempt.stage, stage);
    jobs.move(attempt.job(), 1, attempt.stage, stage);
    recountAvailable(attempt, stage, attempt.healthy);
  }

  private static void recountAvailable(Attempt attempt, Stage stage, boolean healthy) {
    attempt.job().available -= attempt.isHealthy() ? 1 : 0;
    attempt.stage = stage;
    attempt.healthy = healthy;
    attempt.job().available += attempt.isHealthy() ? 1 : 0;
  }

  private void watch(Attempt attempt) {
    if (attempt.dueAt() != Millis.NEVER) {
      byDueTime.add(attempt);
    }
  }

  private void unwatch(Attempt attempt) {
    if (attempt.dueAt() != Millis.NEVER) {
      byDueTime.remove(attempt);
    }
  }

  private static boolean hasTimeLimit(Job job) {
    return job.pool() == Pool.DECLARED && job.spec().timeLimit() != Millis.NEVER;
  }

  private static int taskIndex(Job job, AttemptId id) {
    return job.spec().gang() ? 0 : id.task();
  }
}
