package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.TaskRange;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Turns a cluster into plain values and back. */
public final class Snapshots {
  private Snapshots() {}

  public static Snapshot.State save(Cluster cluster) {
    return new Snapshot.State(
        cluster.now(),
        cluster.queues().config(),
        cluster.queues().all().stream()
            .map(
                queue ->
                    new Snapshot.SavedQueue(
                        queue.path(),
                        queue.totals.counters(),
                        queue.history.save(cluster.dimensions())))
            .toList(),
        cluster.nodes().all().stream().map(Node::spec).toList(),
        Map.copyOf(cluster.conditions().abnormal()),
        cluster.nodes().joined,
        cluster.nodes().removed,
        List.copyOf(cluster.volumes().all()),
        cluster.jobs().all().stream().map(Snapshots::save).toList(),
        cluster.jobs().nextId,
        cluster.plans().all().stream().map(Snapshots::save).toList(),
        cluster.plans().nextId,
        cluster.plans().settledCounts());
  }

  private static Snapshot.SavedJob save(Job job) {
    List<Snapshot.SavedTask> tasks = new ArrayList<>(job.tasks.size());
    job.tasks.values().forEach(task -> tasks.add(save(task)));
    tasks.sort(Comparator.comparingInt(Snapshot.SavedTask::index));
    return new Snapshot.SavedJob(
        job.id(),
        job.spec(),
        job.submittedAt(),
        job.openedAt,
        job.startedAt,
        job.cancelling,
        job.attemptsSkipped,
        job.succeeded,
        job.failed,
        job.cancelled,
        job.preempted,
        job.readyRanges(),
        TaskRange.of(job.deferred),
        tasks);
  }

  private static Snapshot.SavedTask save(Task task) {
    List<Attempt> all = task.members();
    List<Snapshot.SavedAttempt> members =
        all.size() == 1
            ? List.of(save(all.getFirst()))
            : all.stream().map(Snapshots::save).toList();
    return new Snapshot.SavedTask(
        task.index(),
        task.attemptsMade,
        task.failures,
        task.wins,
        task.borrowingWins,
        task.readySince,
        task.setback,
        members);
  }

  private static Snapshot.SavedAttempt save(Attempt member) {
    return new Snapshot.SavedAttempt(
        member.node().name(),
        member.gpus(),
        member.stage,
        member.startedAt(),
        member.savedAt,
        member.healthy,
        member.stop);
  }

  private static Snapshot.SavedPlan save(Plan plan) {
    return new Snapshot.SavedPlan(
        plan.id(),
        plan.job().id(),
        plan.task().index(),
        plan.nodes().stream().map(Node::name).toList(),
        plan.gpus(),
        plan.isBorrowing(),
        plan.tookVictims);
  }

  public static Cluster restore(Snapshot.State saved) {
    Cluster cluster = new Cluster();
    saved.nodes().forEach(cluster::join);
    saved.conditions().forEach(cluster.conditions()::set);
    cluster.apply(new Event.QueuesChanged(saved.at(), saved.config()));
    cluster.nodes().joined = saved.nodesJoined();
    cluster.nodes().removed = saved.nodesRemoved();
    for (Snapshot.SavedQueue each : saved.queues()) {
      Queue queue = requireNonNull(cluster.queues().find(each.path()));
      queue.totals.restore(each.counters());
      queue.history.restore(each.pastUse(), cluster.dimensions());
    }
    saved.volumes().forEach(cluster.volumes()::put);
    saved.jobs().forEach(job -> restore(job, cluster));
    cluster.jobs().nextId = saved.nextJob();
    for (Node node : cluster.nodes().all()) {
      node.stopping.sort(
          Comparator.comparingLong(attempt -> requireNonNull(attempt.stop).firstPlan()));
    }
    restorePlans(saved, cluster);
    return cluster;
  }

  private static void restore(Snapshot.SavedJob saved, Cluster cluster) {
    Job job = cluster.newJob(saved.id(), saved.spec(), saved.submittedAt());
    job.openedAt = saved.openedAt();
    job.startedAt = saved.startedAt();
    job.cancelling = saved.cancelling();
    job.attemptsSkipped = saved.attemptsSkipped();
    job.succeeded = saved.succeeded();
    job.failed = saved.failed();
    job.cancelled = saved.cancelled();
    job.preempted = saved.preempted();

    saved.ready().forEach(range -> cluster.jobs().addWaiting(job, range.from(), range.to()));
    saved.deferred().forEach(range -> cluster.jobs().addDeferred(job, range));
    saved.tasks().forEach(task -> restore(task, job.taskOrNew(task.index()), cluster));
    cluster.jobs().add(job);
  }

  private static void restore(Snapshot.SavedTask saved, Task task, Cluster cluster) {
    task.attemptsMade = saved.attemptsMade();
    task.failures = saved.failures();
    task.wins = saved.wins();
    task.borrowingWins = saved.borrowingWins();
    task.readySince = saved.readySince();
    task.setback = saved.setback();
    if (task.readySince > cluster.now()) {
      cluster.jobs().move(task.job(), task.job().width(), null, Stage.WAITING);
      cluster.jobs().backOff(task);
    }
    for (int member = 0; member < saved.members().size(); member++) {
      restore(saved.members().get(member), task, member, cluster);
    }
  }

  private static void restore(Snapshot.SavedAttempt saved, Task task, int member, Cluster cluster) {
    AttemptId id = new AttemptId(task.job().id(), task.index() + member, task.attemptsMade);
    if (saved.stage() == Stage.AWAITING_GANG) {
      // Only the node's name is still needed, and the node itself may be gone.
      Node former =
          new Node(new NodeSpec(saved.node(), Resources.NONE, Map.of()), -1, task.job().pool());
      Attempt ended = new Attempt(task, id, former, saved.gpus(), saved.startedAt());
      ended.stage = saved.stage();
      ended.savedAt = saved.savedAt();
      ended.stop = saved.stop();
      task.addMember(member, ended);
      cluster.jobs().move(task.job(), 1, null, Stage.AWAITING_GANG);
      return;
    }
    cluster.jobs().move(task.job(), 1, null, Stage.WAITING);
    Attempt attempt =
        cluster
            .attempts()
            .occupy(
                task,
                id,
                cluster.nodes(task.job().pool()).get(saved.node()),
                saved.gpus(),
                saved.startedAt());
    cluster.attempts().setSavedAt(attempt, saved.savedAt());
    cluster.attempts().markRunning(attempt);
    cluster.attempts().setHealthy(attempt, saved.healthy());
    if (saved.stop() != null) {
      cluster.attempts().stop(attempt, saved.stop());
    }
    if (saved.stage() == Stage.STUCK) {
      cluster.attempts().markStuck(attempt);
    }
  }

  private static void restorePlans(Snapshot.State saved, Cluster cluster) {
    Plans plans = cluster.plans();
    for (Snapshot.SavedPlan plan : saved.plans()) {
      Job job = cluster.jobs().get(plan.job());
      cluster.jobs().addWaiting(job, plan.task(), plan.task() + 1);
      plans.hold(
          plan.id(), job.taskOrNew(plan.task()), plan.nodes(), plan.gpus(), plan.borrowing());
      plans.get(plan.id()).tookVictims = plan.tookVictims();
    }
    plans.nextId = saved.nextPlan();
    plans.settled.putAll(saved.plansSettled());
    for (Attempt victim : cluster.attempts().underNotice()) {
      Plan plan = plans.thatTook(victim);
      if (plan != null) {
        plan.victims.add(victim);
      }
    }
  }
}
