package dev.allot.core.preemption;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Journal;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Stage;
import dev.allot.core.cluster.Task;
import dev.allot.core.event.Standing;
import dev.allot.core.figures.Figures;
import dev.allot.core.job.Tier;
import dev.allot.core.order.Line;
import dev.allot.core.placement.Misfit;
import dev.allot.core.quota.PreemptionSettings;
import dev.allot.core.resource.Dimensions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides when to search for victims, and makes the plans that are found. A new first job is
 * searched at once. After that, blocked lines are looked at again only when the cluster has changed
 * or a timeout has passed, and on a large cluster no more often than leaves the scheduler time for
 * its other work.
 */
public final class Preemptor {
  /** Tasks, nodes and lines looked at in vain, for each millisecond until the next review. */
  private static final long WORK_PER_MILLI = 500;

  /** Less work than this earns no pause, so small clusters never wait. */
  private static final long FREE_WORK = 10_000;

  private static final long WORK_PER_LINE = 10;

  /** After this much work, the remaining searches wait for the next pass. */
  private static final long WORK_PER_PASS = 500_000;

  /**
   * How often a job may erase other starts in one pass; it ends chases that leave no events to
   * count.
   */
  private static final int MOST_ERASURES = 10;

  private final Cluster cluster;
  private final Journal journal;
  private final ClaimRules rules;
  private final Holds holds;
  private final Set<Line> due = new LinkedHashSet<>();
  private final Map<Job, Integer> erasures = new HashMap<>();
  private final Map<Tier, Figures.Searches> searches = new EnumMap<>(Tier.class);
  private long reviewedVersion = -1;
  private long retryAt = Millis.NEVER;
  private long reviewedAt;
  private long workSinceReview;
  private long workThisPass;

  public Preemptor(Cluster cluster, Journal journal, ClaimRules rules, Holds holds) {
    this.cluster = cluster;
    this.journal = journal;
    this.rules = rules;
    this.holds = holds;
    EnumSet.allOf(Tier.class).forEach(tier -> searches.put(tier, new Figures.Searches(0, 0)));
  }

  public Map<Tier, Figures.Searches> searches() {
    return new EnumMap<>(searches);
  }

  public void restore(Map<Tier, Figures.Searches> saved) {
    searches.putAll(saved);
  }

  public void beginPass() {
    erasures.clear();
    workThisPass = 0;
  }

  public void markDue(Line line) {
    due.add(line);
  }

  public void forgetEmptyLines() {
    due.removeIf(Line::isEmpty);
  }

  public void forgetLines() {
    due.clear();
  }

  /** Something that no event shows has changed. */
  public void requestReview() {
    retryAt = cluster.now();
  }

  /** Marks the lines that have grounds as due, if it is time to. */
  public void review(Collection<Line> lines) {
    forgetEmptyLines();
    long now = cluster.now();
    if (nextReview() > now) {
      return;
    }
    reviewedVersion = cluster.changes().version();
    reviewedAt = now;
    retryAt = Millis.NEVER;
    workSinceReview = WORK_PER_LINE * lines.size();
    BitSet judged = new BitSet();
    BitSet hopeless = new BitSet();
    for (Line line : lines) {
      Queue leaf = line.leaf();
      if (!judged.get(leaf.index())) {
        judged.set(leaf.index());
        hopeless.set(leaf.index(), !rules.mayHaveGrounds(leaf, now));
      }
      if (line.wasSearched() && hopeless.get(leaf.index())) {
        continue;
      }
      Job first = line.first();
      retryAt = Math.min(retryAt, ClaimRules.nextTimeout(first, first.submittedAt(), now));
      if (!line.wasSearched() || rules.atBest(first, now).any()) {
        due.add(line);
      }
    }
  }

  public boolean isReviewDue() {
    return nextReview() <= cluster.now();
  }

  public boolean isDue(Line line) {
    return due.contains(line);
  }

  /** When there will be something to search for, given that some line is waiting. */
  public long nextWake() {
    return due.stream().allMatch(Line::isEmpty) ? nextReview() : cluster.now();
  }

  public List<Line> dueLines() {
    return due.stream().filter(line -> !line.isEmpty()).toList();
  }

  /** Notes that a line waits for something that no plan can bring. */
  public void skip(Line line) {
    due.remove(line);
  }

  /**
   * Searches for a line that does not fit in free room, if it is due. Returns whether a plan was
   * made.
   */
  public boolean claimFor(Line line) {
    if (workThisPass > WORK_PER_PASS || !due.remove(line)) {
      return false;
    }
    for (Job job : line.jobs()) {
      Grounds atBest = rules.atBest(job, cluster.now());
      if (!atBest.any()) {
        noteGroundless(line, job);
        return false;
      }
      Search.Result result = search(job);
      // Only once, since those plans may be what gives this job its grounds.
      boolean withdrew = !erasures.containsKey(job) && journal.plansRestOn(victimsOf(result));
      if (withdrew) {
        journal.withdrawPlansThatRestOn(victimsOf(result));
        erasures.put(job, 0);
        result = search(job);
      }
      if (journal.plansRestOn(victimsOf(result))) {
        // The next pass follows at once, and sees those starts as tasks like any other.
        return withdrew;
      }
      line.markSearched();
      count(job, result.claims().size(), result.failedOn().size());
      retryAt = Math.min(retryAt, result.retryAt());

      if (withdrew || !result.claims().isEmpty()) {
        make(job, result.claims());
        return true;
      }
      workSinceReview += result.work();
      if (result.failedOn().contains(atBest)) {
        return false;
      }
    }
    return false;
  }

  private Search.Result search(Job job) {
    boolean mayErase = erasures.getOrDefault(job, 0) < MOST_ERASURES;
    Search.Result result =
        Search.run(cluster, rules, job, cluster.now(), Integer.MAX_VALUE, mayErase);
    workThisPass += result.work();
    return result;
  }

  private static List<Task> victimsOf(Search.Result result) {
    return result.claims().stream()
        .flatMap(claim -> claim.victims().stream())
        .map(Claim.Taken::task)
        .toList();
  }

  private long nextReview() {
    long wanted = reviewedVersion != cluster.changes().version() ? cluster.now() : retryAt;
    return Math.max(
        wanted, reviewedAt + (workSinceReview < FREE_WORK ? 0 : workSinceReview / WORK_PER_MILLI));
  }

  /** With no ground there can be no candidate; that is one failed search, and nothing to repeat. */
  private void noteGroundless(Line line, Job job) {
    PreemptionSettings settings = job.queue().settings();
    retryAt = Math.min(retryAt, ClaimRules.nextTimeout(job, job.submittedAt(), cluster.now()));
    if (settings.enabled()
        && cluster.now() - job.submittedAt() >= settings.priorityTimeout()
        && !line.wasSearched()) {
      line.markSearched();
      count(job, 0, 1);
    }
  }

  private void count(Job job, int found, int failed) {
    searches.merge(
        job.spec().tier(),
        new Figures.Searches((long) found + failed, failed),
        (before, more) ->
            new Figures.Searches(before.made() + more.made(), before.failed() + more.failed()));
  }

  private void make(Job job, List<Claim> claims) {
    Map<Queue, Standing> earlier = new HashMap<>();
    boolean erased = false;
    for (Claim claim : claims) {
      List<Claim.Taken> launched = new ArrayList<>();
      for (Claim.Taken victim : claim.victims()) {
        if (victim.task().attempts().getFirst().stage() == Stage.PENCILLED) {
          cluster.attempts().erase(victim.task());
          erased = true;
        } else {
          launched.add(victim);
        }
      }
      if (launched.isEmpty() && fitsNow(claim)) {
        journal.pencil(claim.job(), claim.task(), claim.nodes());
      } else {
        holds.make(claim, launched, standings(claim.job().queue(), launched, earlier));
      }
    }
    if (erased) {
      erasures.merge(job, 1, Integer::sum);
    }
  }

  private static boolean fitsNow(Claim claim) {
    Map<Node, Integer> members = new HashMap<>();
    return Misfit.bindingLimit(claim.job()) == null
        && claim.nodes().stream()
            .allMatch(node -> members.merge(node, 1, Integer::sum) <= node.slots(claim.job()));
  }

  /** Only use moves between one job's plans, so the rest is taken from {@code earlier}. */
  private List<Standing> standings(
      Queue claimant, List<Claim.Taken> victims, Map<Queue, Standing> earlier) {
    Set<Queue> levels = new LinkedHashSet<>();
    for (Claim.Taken victim : victims) {
      Queue theirs = victim.task().job().queue();
      int fork = Math.min(claimant.forkDepth(theirs), claimant.depth() - 1);
      levels.addAll(claimant.lineage().subList(fork, claimant.depth()));
      levels.addAll(theirs.lineage().subList(fork, theirs.depth()));
    }
    Dimensions dimensions = cluster.dimensions();
    List<Standing> standings = new ArrayList<>();
    for (Queue level : levels) {
      standings.add(
          earlier.compute(
              level,
              (_, before) ->
                  new Standing(
                      level.path(),
                      dimensions.resources(level.account()::use),
                      before == null
                          ? dimensions.resources(level.guarantee()::get)
                          : before.guarantee(),
                      before == null ? rules.shares().resourcesOf(level) : before.fairShare())));
    }
    return List.copyOf(standings);
  }
}
