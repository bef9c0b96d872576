package dev.allot.core;

import static java.util.Objects.requireNonNull;

import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Attempts;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Snapshot;
import dev.allot.core.cluster.Snapshots;
import dev.allot.core.event.Event;
import dev.allot.core.event.PlanResult;
import dev.allot.core.explain.Explainer;
import dev.allot.core.explain.Explanation;
import dev.allot.core.figures.Census;
import dev.allot.core.figures.Figures;
import dev.allot.core.job.Admission;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobSpec;
import dev.allot.core.lifecycle.Amendments;
import dev.allot.core.lifecycle.Dependencies;
import dev.allot.core.lifecycle.Lifecycle;
import dev.allot.core.lifecycle.Maintenance;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.placement.NodeChooser;
import dev.allot.core.preemption.ClaimRules;
import dev.allot.core.preemption.Holds;
import dev.allot.core.preemption.Preemptor;
import dev.allot.core.quota.AdmissionRules;
import dev.allot.core.quota.Coverage;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueRules;
import dev.allot.core.resource.Resources;
import dev.allot.core.share.FairShares;
import dev.allot.core.share.Starvation;
import dev.allot.core.storage.Volume;
import dev.allot.core.storage.VolumeRules;
import dev.allot.core.storage.VolumeSites;
import dev.allot.core.view.AttemptView;
import dev.allot.core.view.JobView;
import dev.allot.core.view.NodeView;
import dev.allot.core.view.UserLoad;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The whole scheduler, for one thread. A driver gives it commands, each with the time, calls {@link
 * #schedule} after each batch and at {@link #nextWake}, and commits the events before it acts on
 * them. A command that throws a {@link Refusal} has changed nothing.
 */
public final class Scheduler {
  private static final int ENDS_REMEMBERED = 1024;

  private final Cluster cluster;
  private final Journal journal;
  private final AdmissionRules admission;
  private final VolumeRules volumeRules;
  private final Starvation starvation;
  private final Holds holds;
  private final Preemptor preemptor;
  private final Lifecycle lifecycle;
  private final Amendments amendments;
  private final Maintenance maintenance;
  private final Passes passes;
  private final Census census;
  private final Explainer explainer;
  private boolean hasReplayed;
  private long endsReplayed;

  public Scheduler() {
    this(new Cluster());
  }

  private Scheduler(Cluster cluster) {
    this.cluster = cluster;
    Coverage coverage = new Coverage(cluster.queues());
    FairShares shares = new FairShares(cluster);
    NodeChooser chooser = new NodeChooser(cluster.nodes(), cluster.jobs().gpuDemand());
    journal = new Journal(cluster);
    admission = new AdmissionRules(cluster, coverage);
    volumeRules = new VolumeRules(cluster);
    starvation = new Starvation(cluster, shares);
    ClaimRules rules = new ClaimRules(coverage, shares, starvation);
    holds = new Holds(cluster, journal, chooser);
    preemptor = new Preemptor(cluster, journal, rules, holds);
    lifecycle = new Lifecycle(cluster, journal, holds);
    amendments = new Amendments(cluster, journal, holds, lifecycle, admission);
    maintenance = new Maintenance(cluster, journal, holds, lifecycle);
    passes = new Passes(cluster, journal, coverage, shares, starvation, chooser, holds, preemptor);
    census = new Census(cluster, coverage, shares, starvation);
    explainer = new Explainer(cluster, coverage, shares, starvation, rules);
  }

  /** Every node is unreachable until the driver says otherwise. */
  public static Scheduler restore(Snapshot snapshot) {
    Scheduler scheduler = new Scheduler(Snapshots.restore(snapshot.state()));
    scheduler.restore(snapshot.observed());
    return scheduler;
  }

  /** Takes over what another scheduler counted and timed on the same events. */
  public void restore(Snapshot.Observed observed) {
    preemptor.restore(observed.searches());
    starvation.restore(observed.shortfalls());
    hasReplayed = false;
  }

  public Snapshot snapshot() {
    return new Snapshot(Snapshots.save(cluster), observed());
  }

  public Snapshot.Observed observed() {
    return new Snapshot.Observed(preemptor.searches(), starvation.save());
  }

  /** Keeps new jobs, plans and attempts from taking ids that a lost history may have given out. */
  public void skipIds(long now, long gap) {
    cluster.advanceTo(now);
    journal.record(new Event.Restored(cluster.now(), gap));
  }

  /** Applies an event that was committed after the snapshot. */
  public void replay(Event event) {
    if (!hasReplayed) {
      hasReplayed = true;
      starvation.forgetShortfalls();
    }
    cluster.apply(event);
    if (event instanceof Event.JobEnded && ++endsReplayed % ENDS_REMEMBERED == 0) {
      passes.forgetEndedJobs();
    }
  }

  /** Everything decided, and already applied, since the last call. */
  public List<Event> drainEvents() {
    return journal.drain();
  }

  /** For a job that follows no job which has ended. */
  public Admission submit(long now, JobSpec spec) {
    return submit(now, spec, Dependencies.PastJobs.NONE);
  }

  /**
   * A job that was to follow an end which has not come about is accepted, and cancelled at once.
   */
  public Admission submit(long now, JobSpec spec, Dependencies.PastJobs past) {
    cluster.advanceTo(now);
    Job job = admission.check(spec);
    Optional<String> unmet = Dependencies.check(job, cluster, past);
    volumeRules.checkUses(job).forEach(this::change);
    journal.record(new Event.Submitted(cluster.now(), job.id(), job.spec()));
    if (unmet.isPresent()) {
      lifecycle.cancel(requireNonNull(cluster.jobs().find(job.id())), unmet.get());
      return new Admission(job.id(), List.of("The job is cancelled: " + unmet.get() + "."));
    }
    return new Admission(job.id(), explainer.warningFor(job).stream().toList());
  }

  /** Returns false if there is no such unfinished job. */
  public boolean cancel(long now, long id) {
    cluster.advanceTo(now);
    Job job = cluster.jobs().find(id);
    if (job != null) {
      lifecycle.cancel(job, null);
    }
    return job != null;
  }

  /** A hold keeps waiting tasks from starting, and leaves running ones alone. */
  public void setHold(long now, long id, boolean hold) {
    cluster.advanceTo(now);
    amendments.setHold(id, hold);
  }

  public void setPriority(long now, long id, int priority) {
    cluster.advanceTo(now);
    amendments.setPriority(id, priority);
  }

  /** A service loses its highest-numbered tasks first. */
  public void scale(long now, long id, int count) {
    cluster.advanceTo(now);
    amendments.scale(id, count);
  }

  /** Preempts all of a job's running attempts for an operator, and returns how many. */
  public int preempt(long now, long id, String reason) {
    cluster.advanceTo(now);
    return maintenance.preempt(id, reason);
  }

  /** Replaces the queue tree, and returns what {@code force} overrode. */
  public List<String> configure(long now, QueueConfig config, boolean force) {
    cluster.advanceTo(now);
    List<String> warnings = QueueRules.check(config, cluster, force);
    if (!config.equals(queueConfig())) {
      journal.record(new Event.QueuesChanged(cluster.now(), config));
      maintenance.replaceTasksOnLostNodes();
      holds.dropUnusable(PlanResult.NO_LONGER_FITS);
    }
    return warnings;
  }

  /** Adds a node or takes in its new size and labels, and marks it reachable. */
  public void joinNode(long now, NodeSpec spec) {
    cluster.advanceTo(now);
    Node known = cluster.nodes().find(spec.name());
    if (known == null || !known.spec().equals(spec)) {
      journal.record(new Event.NodeJoined(cluster.now(), spec));
      holds.dropUnusable(PlanResult.NO_LONGER_FITS);
    }
    if (known != null && known.condition().lost()) {
      journal.record(new Event.NodeReturned(cluster.now(), spec.name()));
    }
    setReachable(spec.name(), true);
  }

  /** An unreachable node keeps its tasks, but none start or are preempted there. */
  public void setReachable(String name, boolean reachable) {
    cluster.setReachable(name, reachable);
  }

  /**
   * Takes in a node's estimate: the total that revocable tasks may have there, those that run
   * included. It is 0 again after the node joins anew or is unreachable.
   */
  public void setLendable(String name, Resources total) {
    cluster.setLendable(name, total);
  }

  /** Nothing new starts on a cordoned node. */
  public void cordon(long now, String name, String reason) {
    cluster.advanceTo(now);
    maintenance.cordon(name, reason, null);
  }

  /**
   * Cordons a node, moves its services as their {@code min_available} allows, and preempts all that
   * is left at the deadline, which is a time or {@link Millis#NEVER}.
   */
  public void drain(long now, String name, String reason, long deadline) {
    cluster.advanceTo(now);
    maintenance.cordon(name, reason, deadline);
  }

  /** Ends a cordon or a drain. */
  public void resume(long now, String name) {
    cluster.advanceTo(now);
    maintenance.resume(name);
  }

  /**
   * Replaces what may run twice on a node that has been silent too long. It is lost until it joins.
   */
  public void markLost(long now, String name) {
    cluster.advanceTo(now);
    Node node = cluster.nodes().find(name);
    if (node != null) {
      maintenance.markLost(node);
    }
  }

  /** Removes a node that is known to be dead. Its tasks are queued again and lose no retry. */
  public void removeNode(long now, String name) {
    cluster.advanceTo(now);
    Node node = cluster.nodes().find(name);
    if (node != null) {
      maintenance.remove(node);
    }
  }

  /** Charges a new volume to its queue. The driver then finds it a node and makes it. */
  public void addVolume(long now, String name, String queue, long bytes) {
    cluster.advanceTo(now);
    change(volumeRules.checkNew(name, admission.leafNamed(queue), bytes));
  }

  /** A volume that an unfinished job names cannot be destroyed. */
  public void updateVolume(
      long now, String name, @Nullable String node, Volume.State state, String note) {
    cluster.advanceTo(now);
    change(volumeRules.checkUpdate(name, node, state, note));
  }

  public void removeVolume(long now, String name) {
    cluster.advanceTo(now);
    volumeRules.checkUnused(name);
    journal.record(new Event.VolumeRemoved(cluster.now(), name));
  }

  /** Ignores an attempt that has ended already. */
  public void attemptEnded(long now, AttemptId id, Exit exit) {
    cluster.advanceTo(now);
    Attempt attempt = cluster.attempts().find(id);
    if (attempt != null) {
      lifecycle.end(attempt, exit);
    }
  }

  /** A service's attempt counts as available only once the driver says that it is healthy. */
  public void setHealthy(long now, AttemptId id, boolean healthy) {
    cluster.advanceTo(now);
    Attempt attempt = cluster.attempts().find(id);
    if (attempt != null
        && attempt.job().isService()
        && attempt.stop() == null
        && attempt.isHealthy() != healthy) {
      journal.record(new Event.HealthChanged(cluster.now(), id, attempt.node().name(), healthy));
    }
  }

  /** Ignores a checkpoint that is no later than the last. */
  public void checkpointed(long now, AttemptId id, long savedAt) {
    cluster.advanceTo(now);
    Attempt attempt = cluster.attempts().find(id);
    long trusted = Math.min(savedAt, cluster.now());
    if (attempt != null && trusted > attempt.savedAt()) {
      journal.record(new Event.Checkpointed(cluster.now(), id, attempt.node().name(), trusted));
    }
  }

  /** Runs one pass. It costs nothing if nothing has changed and no timeout has passed. */
  public void schedule(long now) {
    cluster.advanceTo(now);
    lifecycle.enforceDeadlines();
    maintenance.drain();
    passes.run();
  }

  /** When {@link #schedule} is next due: possibly at once, or {@link Millis#NEVER}. */
  public long nextWake() {
    Attempt due = cluster.attempts().firstDue();
    long deadline =
        Math.min(due == null ? Millis.NEVER : due.dueAt(), cluster.jobs().nextBackoffEnd());
    return Math.min(Math.min(deadline, maintenance.nextDeadline()), passes.nextWake());
  }

  public Optional<JobView> job(long id) {
    return Optional.ofNullable(cluster.jobs().find(id)).map(Job::view);
  }

  /** The unfinished jobs, oldest first. */
  public List<JobView> jobs() {
    return cluster.jobs().all().stream().map(Job::view).toList();
  }

  public UserLoad loadOf(String user) {
    return cluster.jobs().loadOf(user);
  }

  public List<AttemptView> attemptsOf(long id) {
    Job job = cluster.jobs().find(id);
    return job == null ? List.of() : Attempts.views(job.attempts());
  }

  /** Empty unless that very attempt still has room. */
  public Optional<String> nodeOf(AttemptId id) {
    return Optional.ofNullable(cluster.attempts().find(id)).map(attempt -> attempt.node().name());
  }

  public List<AttemptView> attemptsOn(String name) {
    return Attempts.views(cluster.attemptsOn(name));
  }

  public Optional<NodeView> node(String name) {
    return Optional.ofNullable(cluster.nodes().find(name)).map(census::view);
  }

  public List<NodeView> nodes() {
    return cluster.nodes().all().stream().map(census::view).toList();
  }

  /** As {@link #nodes}, but without looking at each attempt: {@code parts} is empty. */
  public List<NodeView> nodeTotals() {
    return cluster.nodes().all().stream().map(node -> census.view(node, List.of())).toList();
  }

  public Optional<Volume> volume(String name) {
    return Optional.ofNullable(cluster.volumes().find(name));
  }

  /** By name. */
  public List<Volume> volumes() {
    return List.copyOf(cluster.volumes().all());
  }

  /** The unfinished jobs that name a volume. */
  public List<Long> jobsUsing(String volume) {
    return cluster.volumes().usersOf(volume).stream().map(Job::id).toList();
  }

  /** The reachable nodes on which the jobs that name a volume could run with it, best first. */
  public List<String> nodesFor(String volume) {
    return new VolumeSites(cluster).nodesFor(volume);
  }

  public QueueConfig queueConfig() {
    return cluster.queues().config();
  }

  public Figures figures(long now) {
    catchUp(now);
    return census.take(preemptor.searches(), passes.lines());
  }

  /** Empty if there is no such unfinished job. */
  public Optional<Explanation> explain(long now, long id) {
    catchUp(now);
    return Optional.ofNullable(cluster.jobs().find(id))
        .map(job -> explainer.explain(job, passes.vetoesOf(job)));
  }

  /** A copy on which any thread can try a command. */
  public Rehearsal rehearsal(long now) {
    catchUp(now);
    return new Rehearsal(snapshot(), lendableByReachableNode());
  }

  List<AttemptId> stoppingOnReachableNodes() {
    return Stream.of(Pool.values())
        .flatMap(pool -> cluster.nodes(pool).vacating().stream())
        .filter(Node::isReachable)
        .flatMap(node -> node.stopping().stream())
        .map(Attempt::id)
        .toList();
  }

  private Map<String, Resources> lendableByReachableNode() {
    Map<String, Resources> lendable = new LinkedHashMap<>();
    for (Node node : cluster.nodes(Pool.LENT).all()) {
      if (node.isReachable()) {
        lendable.put(node.name(), cluster.dimensions().resources(node.capacity()::get));
      }
    }
    return lendable;
  }

  private void change(Volume volume) {
    if (!volume.equals(cluster.volumes().find(volume.name()))) {
      journal.record(new Event.VolumeChanged(cluster.now(), volume));
    }
  }

  private void catchUp(long now) {
    cluster.advanceTo(now);
    passes.catchUp();
  }
}
