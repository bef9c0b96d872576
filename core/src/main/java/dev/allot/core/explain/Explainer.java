package dev.allot.core.explain;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Plan;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Stage;
import dev.allot.core.cluster.Task;
import dev.allot.core.placement.Domains;
import dev.allot.core.placement.Misfit;
import dev.allot.core.preemption.ClaimRules;
import dev.allot.core.quota.Coverage;
import dev.allot.core.reservation.Reservation;
import dev.allot.core.reservation.Reserved;
import dev.allot.core.reservation.RoomForecast;
import dev.allot.core.share.FairShares;
import dev.allot.core.share.Starvation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers "why does this job wait?" from the present state, changing nothing. */
public final class Explainer {
  private static final int MOST_NAMED = 10;
  private static final int FORECAST_NODES = 256;

  private final Cluster cluster;
  private final Coverage coverage;
  private final FairShares shares;
  private final Starvation starvation;
  private final ClaimRules rules;

  public Explainer(
      Cluster cluster,
      Coverage coverage,
      FairShares shares,
      Starvation starvation,
      ClaimRules rules) {
    this.cluster = cluster;
    this.coverage = coverage;
    this.shares = shares;
    this.starvation = starvation;
    this.rules = rules;
  }

  /** {@code vetoes} are the reservations that kept the job out of free room in the last pass. */
  public Explanation explain(Job job, List<Reservation> vetoes) {
    List<Finding> blockers = new ArrayList<>();
    List<Finding> preemption = new ArrayList<>();
    findDeferrals(job, blockers);
    findSilentNodes(job, blockers);
    long start = Math.min(findHolds(job, blockers), findPauses(job, blockers));
    if (job.readyCount() > 0) {
      start = Math.min(start, findForReady(job, vetoes, blockers, preemption));
    }
    // Labels and node sizes need mending only when no node will do.
    boolean fitsWhenEmpty = Domains.fitsWhenEmpty(job, cluster.nodes());
    List<String> remedies =
        Stream.concat(blockers.stream(), preemption.stream())
            .filter(
                finding ->
                    !fitsWhenEmpty
                        || !(finding instanceof Blocker.WrongLabel
                            || finding instanceof Blocker.WrongUser
                            || finding instanceof Blocker.TooSmall))
            .flatMap(finding -> finding.remedy().stream())
            .toList();
    return new Explanation(
        blockers,
        preemption,
        remedies,
        start == Millis.NEVER ? null : Math.max(start, cluster.now()));
  }

  /** For a job that no present node could ever run, a sentence that says why. */
  public Optional<String> warningFor(Job job) {
    if (Domains.fitsWhenEmpty(job, cluster.nodes())) {
      return Optional.empty();
    }
    return Optional.of(
        new Blockers(cluster, job)
            .nodes().stream()
                .filter(
                    finding ->
                        !(finding instanceof Blocker.NoRoom
                            || finding instanceof Blocker.NothingToLend))
                .map(Finding::describe)
                .collect(
                    Collectors.joining(" ", "The job fits no present node and will wait. ", "")));
  }

  private void findDeferrals(Job job, List<Finding> blockers) {
    if (job.members(Stage.DEFERRED) == 0) {
      return;
    }
    if (job.spec().hold()) {
      blockers.add(new Pause.OnHold(job.id()));
    }
    job.spec().after().stream()
        .filter(after -> cluster.jobs().find(after.job()) != null)
        .limit(MOST_NAMED)
        .forEach(after -> blockers.add(new Pause.AfterJob(after.job(), after.on())));
    if (job.isOpen()) {
      blockers.add(new Pause.MaxRunning(job.members(Stage.DEFERRED), job.spec().maxRunning()));
    }
  }

  private static void findSilentNodes(Job job, List<Finding> blockers) {
    Map<Node, Integer> tasks = new TreeMap<>(Comparator.comparing(Node::name));
    job.tasks().stream()
        .flatMap(task -> task.attempts().stream())
        .map(Attempt::node)
        .filter(node -> !node.isReachable())
        .forEach(node -> tasks.merge(node, 1, Integer::sum));
    tasks.entrySet().stream()
        .limit(MOST_NAMED)
        .forEach(
            each ->
                blockers.add(
                    new Pause.SilentNode(
                        each.getValue(),
                        each.getKey().name(),
                        each.getKey().condition().lost(),
                        job.onLostNode())));
  }

  private long findHolds(Job job, List<Finding> blockers) {
    Set<Attempt> awaited = new HashSet<>();
    int held = 0;
    long firstStart = Millis.NEVER;
    for (Plan plan : cluster.plans().all()) {
      if (plan.job().equals(job)) {
        Collection<Attempt> own =
            plan.victims().isEmpty()
                ? plan.distinctNodes().stream().flatMap(node -> node.stopping().stream()).toList()
                : plan.victims();
        awaited.addAll(own);
        held += job.width();
        firstStart = Math.min(firstStart, lastKill(own));
      }
    }
    if (held > 0) {
      blockers.add(new Blocker.RoomHeld(held, awaited.size(), until(lastKill(awaited))));
    }
    return firstStart;
  }

  private long lastKill(Collection<Attempt> attempts) {
    return attempts.stream().mapToLong(Attempt::endsBy).max().orElse(cluster.now());
  }

  private long findPauses(Job job, List<Finding> blockers) {
    Task firstRetry = null;
    for (Task task : job.tasks()) {
      if (task.readySince() > cluster.now()
          && (firstRetry == null || task.readySince() < firstRetry.readySince())) {
        firstRetry = task;
      } else if (task.setback() != null && !job.isCancelling()) {
        blockers.add(new Blocker.GangStopping(task.liveMembers()));
      }
    }
    if (firstRetry == null) {
      return Millis.NEVER;
    }
    blockers.add(new Blocker.BackingOff(firstRetry.failures(), until(firstRetry.readySince())));
    return firstRetry.readySince();
  }

  private long findForReady(
      Job job, List<Reservation> vetoes, List<Finding> blockers, List<Finding> preemption) {
    Blockers found = new Blockers(cluster, job);
    List<Finding> inTheWay =
        Stream.concat(found.limits().stream(), found.nodes().stream()).toList();
    List<Finding> ahead = found.jobsAhead();
    blockers.addAll(inTheWay);
    if (inTheWay.isEmpty()) {
      vetoes.forEach(
          veto ->
              blockers.add(
                  new Blocker.Reserved(
                      veto.job().id(),
                      veto.job().queue().path(),
                      veto.startsAt() == Millis.NEVER ? null : until(veto.startsAt()))));
      preemption.add(new ClaimFinding.FreeRoomIsEnough());
    }
    blockers.addAll(ahead);
    List<Node> eligible = someEligibleNodes(job);
    if (inTheWay.isEmpty()) {
      return Millis.NEVER;
    } else if (job.pool() == Pool.LENT) {
      preemption.add(new ClaimFinding.Revocable());
      return Millis.NEVER;
    } else if (eligible.isEmpty() || !Domains.fitsWhenEmpty(job, cluster.nodes())) {
      preemption.add(new ClaimFinding.NoNodeWouldDo());
      return Millis.NEVER;
    }
    ClaimProspects prospects =
        new ClaimProspects(cluster, coverage, shares, starvation, rules, job);
    preemption.addAll(prospects.find());
    Reservation byTimeLimits =
        ahead.isEmpty() && cluster.attempts().anyHasTimeLimit()
            ? new RoomForecast(job, new Reserved()).earliest(eligible)
            : null;
    return Math.min(
        prospects.startsBy(), byTimeLimits == null ? Millis.NEVER : byTimeLimits.startsAt());
  }

  /** A start that is foreseen on some nodes comes no later for there being more. */
  private List<Node> someEligibleNodes(Job job) {
    return cluster.nodes().mayTake(job).stream()
        .filter(node -> Misfit.isEligible(job, node))
        .limit(job.spec().same() == null ? FORECAST_NODES + 4L * job.width() : Long.MAX_VALUE)
        .toList();
  }

  private Duration until(long time) {
    return Duration.ofMillis(Math.max(0, time - cluster.now()));
  }
}
