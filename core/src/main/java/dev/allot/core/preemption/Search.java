package dev.allot.core.preemption;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Room;
import dev.allot.core.cluster.Task;
import dev.allot.core.placement.Fit;
import dev.allot.core.placement.Misfit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds plans for as many of one job's ready tasks as have grounds. It changes nothing, so
 * scheduling and explanations share it.
 */
public final class Search {
  /** Above this many candidates, being exact is not worth pricing or planning them all again. */
  private static final int FEW_CANDIDATES = 500;

  /**
   * What a search found.
   *
   * @param failedOn the grounds of the tasks that had some, but no plan
   * @param takeable how many running attempts the first task could take, each judged alone
   * @param retryAt when waiting alone may change the result
   * @param work how many tasks and nodes it looked at
   */
  public record Result(
      List<Claim> claims,
      Set<Grounds> failedOn,
      int takeable,
      Map<Ruling.Shield, Integer> shielded,
      long retryAt,
      long work) {}

  /** Plans in the order in which they were found, with their victims. */
  private record Series(List<Claim> claims, List<Victim> victims, Set<Grounds> failedOn) {}

  private final Cluster cluster;
  private final ClaimRules rules;
  private final Job job;
  private final long now;
  private long retryAt = Millis.NEVER;

  /** While it is set, only the tasks whose volumes are on this node are planned. */
  private @Nullable Node pinnedTo;

  private Search(Cluster cluster, ClaimRules rules, Job job, long now) {
    this.cluster = cluster;
    this.rules = rules;
    this.job = job;
    this.now = now;
  }

  /** {@code now} may lie ahead, to learn what waiting would bring. */
  public static Result run(
      Cluster cluster, ClaimRules rules, Job job, long now, int mostTasks, boolean mayErase) {
    return new Search(cluster, rules, job, now).run(mostTasks, mayErase);
  }

  private Result run(int mostTasks, boolean mayErase) {
    if (nextClaimant(0, new Draft()) < 0) {
      return new Result(List.of(), Set.of(), 0, Map.of(), retryAt, job.tasks().size());
    }
    Grounds strongest = rules.atBest(job, now);
    List<Queue> leaves =
        strongest.reachesOtherQueues() ? cluster.queues().leaves() : List.of(job.queue());
    Judge judge = new Judge(job, strongest, new Draft(), rules);
    List<Node> shortlist = new Shortlist(cluster, job, judge, now).among(leaves, mostTasks);
    if (shortlist != null) {
      Stream<Task> there =
          shortlist.stream()
              .flatMap(node -> node.attempts().stream())
              .map(Attempt::task)
              .distinct();
      Result result =
          plan(Candidates.find(job, judge, shortlist, there, now, mayErase), shortlist, mostTasks);
      if (result.failedOn().isEmpty()) {
        return result;
      }
    }
    List<Node> eligible = Misfit.eligibleNodes(job, cluster.nodes());
    Stream<Task> anywhere =
        leaves.stream()
            .flatMap(leaf -> leaf.runningJobs().stream())
            .flatMap(other -> other.tasks().stream());
    Candidates candidates = Candidates.find(job, judge, eligible, anywhere, now, mayErase);
    return job.pins() == null || job.spec().gang() || eligible.isEmpty()
        ? plan(candidates, eligible, mostTasks)
        : planNodeByNode(candidates, eligible, mostTasks);
  }

  /**
   * Tasks with volumes are alike only where they share a node. The next search finds the other
   * nodes' plans.
   */
  private Result planNodeByNode(Candidates candidates, List<Node> eligible, int mostTasks) {
    Set<Grounds> failedOn = new HashSet<>();
    for (Node node : eligible) {
      pinnedTo = node;
      Series here = cheapestSeries(candidates, List.of(node), mostTasks);
      failedOn.addAll(here.failedOn());
      if (!here.claims().isEmpty()) {
        return resultOf(here, candidates, eligible);
      }
    }
    return resultOf(new Series(List.of(), List.of(), failedOn), candidates, eligible);
  }

  private Result plan(Candidates candidates, List<Node> eligible, int mostTasks) {

    return resultOf(cheapestSeries(candidates, eligible, mostTasks), candidates, eligible);
  }

  private Series cheapestSeries(Candidates candidates, List<Node> eligible, int mostTasks) {
    return withoutSpares(
        planSeries(candidates, eligible, mostTasks), candidates, eligible, mostTasks);
  }

  private Result resultOf(Series series, Candidates candidates, List<Node> eligible) {
    return new Result(
        series.claims(),
        series.failedOn(),
        candidates.attempts(),
        candidates.shielded(),
        Math.min(retryAt, candidates.nextMaturity()),
        candidates.examined() + eligible.size());
  }

  /** The first ready task from {@code from} on that has grounds, or -1. */
  private int nextClaimant(int from, Draft draft) {
    for (int index = nextReady(from); index >= 0; index = nextReady(index + 1)) {
      retryAt = Math.min(retryAt, ClaimRules.nextTimeout(job, job.readySince(index), now));
      if (rules.of(job, index, draft::use, now).any()) {
        return index;
      } else if (isStrongest(index)) {
        break;
      }
    }
    return -1;
  }

  private int nextReady(int from) {
    return pinnedTo == null ? job.nextReady(from) : job.nextReadyOn(pinnedTo, from);
  }

  /** A task with no history has waited longest and spent nothing, so no later one can do better. */
  private boolean isStrongest(int index) {
    return job.task(index) == null;
  }

  private Series planSeries(Candidates candidates, List<Node> eligible, int mostTasks) {
    Draft draft = new Draft();
    Judge judge = new Judge(job, Grounds.NONE, draft, rules);
    Clearing clearing = new Clearing(job, candidates, draft, judge, cluster.nodes(), eligible);
    List<Claim> claims = new ArrayList<>();
    List<Victim> victims = new ArrayList<>();
    Set<Grounds> failedOn = new HashSet<>();
    boolean ranksChanged = false;
    for (int index = nextClaimant(0, draft);
        index >= 0 && claims.size() < mostTasks;
        index = nextClaimant(index + 1, draft)) {
      Grounds grounds = rules.of(job, index, draft::use, now);
      if (!failedOn.contains(grounds) && (!grounds.equals(judge.grounds()) || ranksChanged)) {
        judge = new Judge(job, grounds, draft, rules);
        candidates.price(grounds, draft, cluster.nodes().capacity(), now);
        clearing.reconsider(judge);
      }
      Clearing.Slot room = failedOn.contains(grounds) ? null : clearing.cheapest();
      if (room == null) {
        failedOn.add(grounds);
        if (isStrongest(index)) {
          break;
        }
        continue;
      }
      claims.add(
          new Claim(
              job,
              index,
              grounds.borrowing(),
              job.inMemberOrder(room.nodes()),
              clearing.commit(room)));
      victims.addAll(room.victims());
      ranksChanged =
          candidates.all().size() <= FEW_CANDIDATES
              && room.victims().stream().anyMatch(victim -> victim.job.queue().ranks().size() > 1);
    }
    victims.forEach(victim -> victim.gone = false);
    return new Series(claims, victims, failedOn);
  }

  /**
   * A large victim of a later task can leave room for an earlier one too. If so, the tasks are
   * planned again with only the victims that they need together.
   */
  private Series withoutSpares(
      Series series, Candidates candidates, List<Node> eligible, int mostTasks) {
    int tasks = series.claims().size();
    if (tasks < 2 || series.victims().size() < 2) {
      return series;
    }
    Fit together =
        new Fit(
            job,
            tasks,
            eligible,
            node -> Room.uncommitted(job, node),
            Fit.limitsOn(job),
            new Draft()::headroom);
    List<Victim> needed = CheapestSet.withoutSpares(series.victims(), together);
    if (needed.size() == series.victims().size()) {
      return series;
    }
    // The spare victims may have used up a surplus that a further task could have had.
    boolean triesFurther =
        !series.failedOn().isEmpty() && candidates.all().size() <= FEW_CANDIDATES;
    Set<Victim> kept = new LinkedHashSet<>(triesFurther ? candidates.all() : needed);
    series.victims().forEach(kept::remove);
    kept.addAll(needed);
    Candidates fewer = candidates.only(kept);
    Series again = planSeries(fewer, eligible, triesFurther ? mostTasks : tasks);
    return again.claims().isEmpty() ? series : withoutSpares(again, fewer, eligible, mostTasks);
  }
}
