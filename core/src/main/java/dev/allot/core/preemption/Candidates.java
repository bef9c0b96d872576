package dev.allot.core.preemption;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cohort;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Task;
import dev.allot.core.placement.Fit;
import dev.allot.core.resource.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The running tasks that a claimant may take and whose room it could use. */
final class Candidates {
  private final Job claimant;
  private final List<Victim> all = new ArrayList<>();
  private final Map<Node, List<Victim>> byNode = new HashMap<>();
  private final Set<Node> sorted = new HashSet<>();
  private final List<Victim> underLimits = new ArrayList<>();
  private final List<Limit> limits;
  private final Map<Ruling.Shield, Integer> shielded = new EnumMap<>(Ruling.Shield.class);
  private long nextMaturity = Millis.NEVER;
  private long examined;

  private int attempts;

  private Candidates(Job claimant, Collection<Node> eligible) {
    eligible.forEach(node -> byNode.put(node, new ArrayList<>()));
    this.claimant = claimant;
    this.limits = Fit.limitsOn(claimant);
  }

  static Candidates find(
      Job claimant,
      Judge judge,
      List<Node> eligible,
      Stream<Task> tasks,
      long now,
      boolean mayErase) {
    Candidates candidates = new Candidates(claimant, eligible);
    // The launched tasks of one job are all alike to the judge.
    Map<Job, Ruling> rulings = new HashMap<>();
    tasks.forEach(
        task -> {
          candidates.examined++;
          Victim victim = task.liveMembers() == 0 ? null : new Victim(task);
          if (victim != null && (victim.launched || mayErase) && candidates.isWorthTaking(victim)) {
            candidates.admit(
                victim,
                victim.launched
                    ? rulings.computeIfAbsent(victim.job, _ -> judge.rule(victim))
                    : judge.rule(victim),
                now);
          }
        });
    return candidates;
  }

  Candidates only(Collection<Victim> victims) {
    Candidates fewer = new Candidates(claimant, byNode.keySet());
    victims.forEach(fewer::add);
    return fewer;
  }

  List<Victim> all() {
    return all;
  }

  List<Victim> on(Node node) {
    return byNode.getOrDefault(node, List.of());
  }

  List<Victim> cheapestFirstOn(Node node) {
    List<Victim> victims = byNode.get(node);
    if (victims != null && sorted.add(node)) {
      victims.sort(Victim.CHEAPEST_FIRST);
    }
    return on(node);
  }

  int attempts() {
    return attempts;
  }

  /** Those that count against one of the claimant's limits, and so may help from any node. */
  List<Victim> underLimits() {
    return underLimits;
  }

  /** How many running attempts each shield protects. */
  Map<Ruling.Shield, Integer> shielded() {
    return shielded;
  }

  /** When the first task that is too young to take will have run long enough. */
  long nextMaturity() {
    return nextMaturity;
  }

  long examined() {
    return examined;
  }

  /** Sets each victim's cost. It must be repeated when the grounds change, or a rank is emptied. */
  void price(Grounds grounds, Draft draft, Amounts capacity, long now) {
    sorted.clear();
    Map<Job, Cost> classes = new HashMap<>();
    Function<Job, Cost> classOf = job -> classOf(job, claimant, grounds, draft);
    for (Victim victim : all) {
      long unsaved = 0;
      for (Attempt member : victim.members) {
        unsaved += now - member.savedAt();
      }
      Cost rank = classes.computeIfAbsent(victim.job, classOf);
      double lost = capacity.dominantShareOf(victim.job.request()) * (double) unsaved;
      victim.cost =
          victim.launched
              ? new Cost(rank.foreign(), rank.ranksBelow(), lost, victim.members.size(), 0)
              : Cost.ERASURE;
    }
    underLimits.sort(
        Comparator.<Victim, Cost>comparing(victim -> victim.cost, Cost::compareClass)
            .thenComparingDouble(
                victim -> victim.cost.lostWork() / capacity.dominantShareOf(victim::holds))
            .thenComparing(Victim.NEWEST_FIRST));
  }

  /** The part of a cost that comes before lost work, which all of a job's tasks share. */
  static Cost classOf(Job job, Job claimant, Grounds grounds, Draft draft) {
    int ranks = 0;
    if (job.queue().ranks().size() > 1) {
      for (Cohort lower : job.queue().ranks().headMap(job.rank()).values()) {
        ranks += draft.runningAttempts(lower.account()) > 0 ? 1 : 0;
      }
    }
    return new Cost(
        grounds.ownQueueFirst() && !job.queue().equals(claimant.queue()), ranks, 0, 0, 0);
  }

  private void admit(Victim victim, Ruling ruling, long now) {
    Ruling.Shield shield =
        ruling instanceof Ruling.Shield given
            ? given
            : victim.launched ? shieldOf(victim, now) : null;
    if (shield == null) {
      add(victim);
    } else {
      shielded.merge(shield, victim.members.size(), Integer::sum);
    }
  }

  private boolean isWorthTaking(Victim victim) {
    boolean useful = isUnderLimit(victim);
    for (Attempt member : victim.members) {
      if (member.stop() != null) {
        return false;
      }
      useful = useful || byNode.containsKey(member.node());
    }
    return useful;
  }

  private Ruling.@Nullable Shield shieldOf(Victim victim, long now) {
    for (Attempt member : victim.members) {
      if (!member.node().isReachable()) {
        return Ruling.Shield.UNREACHABLE;
      }
    }
    long matureAt =
        Millis.after(
            victim.members.getFirst().startedAt(), victim.job.queue().settings().minRuntime());
    if (matureAt <= now) {
      return null;
    }
    nextMaturity = Math.min(nextMaturity, matureAt);
    return Ruling.Shield.TOO_YOUNG;
  }

  private boolean isUnderLimit(Victim victim) {
    for (Limit limit : limits) {
      if (Fit.charge(victim.job, limit) > 0) {
        return true;
      }
    }
    return false;
  }

  private void add(Victim victim) {
    all.add(victim);
    attempts += victim.members.size();
    for (Attempt member : victim.members) {
      List<Victim> here = byNode.get(member.node());
      if (here != null && (here.isEmpty() || !here.getLast().equals(victim))) {
        here.add(victim);
      }
    }
    if (isUnderLimit(victim)) {
      underLimits.add(victim);
    }
  }
}
