package dev.allot.core.cluster;

import static java.util.Objects.requireNonNull;

import dev.allot.core.event.Event;
import dev.allot.core.event.Reason;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.StopCause;
import dev.allot.core.node.NodeCondition;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.stream.Stream;

/**
 * The durable state. Only {@link #apply} changes it, so a restart, a rehearsal and the simulator
 * all rebuild it in the same way. The one exception lies within a pass: it pencils starts in before
 * it confirms them with events, and may take back its own starts and plans without trace.
 */
public final class Cluster {
  private final Dimensions dimensions = new Dimensions();
  private final Changes changes = new Changes();
  private final QueueTree queues = new QueueTree(dimensions);
  private final Nodes nodes = new Nodes(Pool.DECLARED, dimensions, changes);
  private final Nodes lentNodes = new Nodes(Pool.LENT, dimensions, changes);
  private final Volumes volumes = new Volumes(queues, changes);
  private final Jobs jobs = new Jobs(changes, volumes);
  private final Attempts attempts = new Attempts(jobs, this::nodes, dimensions);
  private final Plans plans = new Plans(jobs, nodes);
  private final Conditions conditions = new Conditions(this);
  private long now;

  public Dimensions dimensions() {
    return dimensions;
  }

  public Changes changes() {
    return changes;
  }

  public QueueTree queues() {
    return queues;
  }

  public Nodes nodes() {
    return nodes;
  }

  public Nodes nodes(Pool pool) {
    return pool == Pool.LENT ? lentNodes : nodes;
  }

  /** A machine's attempts of every tier; none if there is no such node. */
  public List<Attempt> attemptsOn(String name) {
    return poolsOf(name).flatMap(node -> node.attempts().stream()).sorted(Attempt.BY_ID).toList();
  }

  /** Not durable: a driver learns it anew from each connection. */
  public void setReachable(String name, boolean reachable) {
    poolsOf(name).forEach(node -> nodes(node.pool()).setReachable(node, reachable));
    if (!reachable) {
      setLendable(name, Resources.NONE);
    }
  }

  /** Not durable either. */
  public void setLendable(String name, Resources total) {
    Node node = lentNodes.find(name);
    if (node != null) {
      lentNodes.setCapacity(node, dimensions.amounts(total));
    }
  }

  public Conditions conditions() {
    return conditions;
  }

  Stream<Node> poolsOf(String name) {
    return Stream.concat(
        Stream.ofNullable(nodes.find(name)), Stream.ofNullable(lentNodes.find(name)));
  }

  public Volumes volumes() {
    return volumes;
  }

  public Jobs jobs() {
    return jobs;
  }

  public Attempts attempts() {
    return attempts;
  }

  public Plans plans() {
    return plans;
  }

  public long now() {
    return now;
  }

  /** Moves the clock, never backwards, and ends the back-offs that have run out. */
  public void advanceTo(long time) {
    if (time > now) {
      now = time;
      jobs.endBackoffs(now);
    }
  }

  public void apply(Event event) {
    advanceTo(event.at());
    if (!(event instanceof Event.Checkpointed)) {
      changes.any();
    }
    switch (event) {
      case Event.QueuesChanged changed -> {
        queues.configure(changed.config(), nodes.totalResources(), now);
        jobs.renewClaimBudgets();
        nodes.all().forEach(node -> conditions.assignOwners(node.name()));
        changes.treeReplaced();
      }
      case Event.Restored restored -> {
        jobs.skipIds(restored.gap());
        plans.nextId += restored.gap();
      }
      case Event.NodeJoined joined -> {
        join(joined.node());
        resized();
      }
      case Event.NodeCordoned cordon ->
          conditions.cordon(cordon.node(), cordon.reason(), cordon.drainBy());
      case Event.NodeResumed resumed -> conditions.cordon(resumed.node(), null, null);
      case Event.NodeLost lost -> conditions.setLost(lost.node(), true);
      case Event.NodeReturned back -> conditions.setLost(back.node(), false);
      case Event.NodeRemoved removed -> {
        conditions.set(removed.node(), NodeCondition.NORMAL);
        poolsOf(removed.node()).forEach(node -> nodes(node.pool()).remove(node));
        resized();
      }
      case Event.VolumeChanged changed -> volumes.put(changed.volume());
      case Event.VolumeRemoved removed -> volumes.remove(removed.name());
      case Event.Submitted submitted -> jobs.submit(newJob(submitted.job(), submitted.spec(), now));
      case Event.CancelRequested cancel -> jobs.cancelWaiting(jobs.get(cancel.job()));
      case Event.HoldChanged changed -> jobs.setHold(jobs.get(changed.job()), changed.hold(), now);
      case Event.PriorityChanged changed ->
          jobs.setPriority(jobs.get(changed.job()), changed.priority());
      case Event.Scaled scaled -> jobs.scale(jobs.get(scaled.job()), scaled.count(), now);
      case Event.JobEnded ended -> jobs.end(jobs.get(ended.job()), now);
      case Event.HealthChanged changed ->
          attempts.setHealthy(attempts.get(changed.attempt()), changed.healthy());
      case Event.Started started -> attempts.launch(started);
      case Event.Checkpointed saved ->
          attempts.setSavedAt(attempts.get(saved.attempt()), saved.savedAt());
      case Event.Planned planned ->
          plans.hold(
              planned.plan(),
              jobs.get(planned.job()).taskOrNew(planned.task()),
              planned.nodes(),
              planned.gpus(),
              planned.borrowing());
      case Event.PlanSettled settled -> plans.settle(plans.get(settled.plan()), settled.result());
      case Event.Preempting notice -> preempt(notice);
      case Event.Stopping stop ->
          attempts.stop(
              attempts.get(stop.attempt()),
              new Attempt.Stop(stop.cause(), stop.killAt(), plans.nextId(), null, null));
      case Event.Evicted evicted -> {
        attempts.stop(
            attempts.get(evicted.attempt()),
            new Attempt.Stop(
                StopCause.PREEMPTION, evicted.killAt(), evicted.plan(), evicted.reason(), null));
        plans.nextId = evicted.plan() + 1;
      }
      case Event.Stuck stuck -> attempts.markStuck(attempts.get(stuck.attempt()));
      case Event.Ended ended -> end(ended);
    }
  }

  void withdrawPlansFrom(long first) {
    changes.any();
    for (long id = plans.nextId - 1; id >= first; id--) {
      Plan plan = plans.get(id);
      plan.victims.forEach(attempts::reprieve);
      plans.withdraw(plan);
    }
  }

  Job newJob(long id, JobSpec spec, long submittedAt) {
    return new Job(
        id, spec, requireNonNull(queues.find(spec.queue()), spec.queue()), submittedAt, dimensions);
  }

  void join(NodeSpec node) {
    nodes.join(node);
    lentNodes.join(node);
    conditions.assignOwners(node.name());
  }

  private void resized() {
    queues.resize(nodes::totalResources);
    changes.resized();
  }

  private void preempt(Event.Preempting notice) {
    Plan plan = plans.get(notice.plan());
    Attempt victim = attempts.get(notice.attempt());
    attempts.stop(
        victim,
        new Attempt.Stop(
            StopCause.PREEMPTION,
            notice.killAt(),
            plan.id(),
            notice.reason(),
            plan.job().queue().path()));
    plans.addVictim(plan, victim);
  }

  private void end(Event.Ended ended) {
    Attempt attempt = attempts.get(ended.attempt());
    Job job = attempt.job();
    plans.removeVictim(attempt);
    attempts.release(attempt, ended.outcome(), now);
    jobs.conclude(attempt, ended.sequel(), now);

    Attempt.Stop stop = attempt.stop;
    if (ended.outcome() == Outcome.PREEMPTED && stop != null) {
      Reason reason = requireNonNull(stop.reason());
      ResourceSeconds lost = ResourceSeconds.of(job.shape().resources(), ended.lostMillis());
      for (Queue level = job.queue(); level != null; level = level.parent()) {
        level.totals.suffered(reason, job.spec().tier(), job.shape().resources(), lost);
      }
      Queue claimant = stop.forQueue() == null ? null : nearestExisting(stop.forQueue());
      for (Queue level = claimant; level != null; level = level.parent()) {
        level.totals.caused(lost);
      }
    }
  }

  /** A claimant's queue can be removed while its victim is still stopping. */
  private Queue nearestExisting(String path) {
    Queue queue = queues.find(path);
    return queue != null ? queue : nearestExisting(QueueConfig.parentOf(path));
  }
}
