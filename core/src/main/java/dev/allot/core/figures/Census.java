package dev.allot.core.figures;

import static java.util.Objects.requireNonNull;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Account;
import dev.allot.core.cluster.Attempt;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Nodes;
import dev.allot.core.cluster.Plan;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Stage;
import dev.allot.core.job.Tier;
import dev.allot.core.node.NodeCondition;
import dev.allot.core.order.Line;
import dev.allot.core.quota.Coverage;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Resources;
import dev.allot.core.share.FairShares;
import dev.allot.core.share.Starvation;
import dev.allot.core.view.NodeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Reads the figures off the present state. No gauge is kept anywhere, so none can go stale. */
public final class Census {
  private static final List<Long> AGE_BOUNDS = List.of(Millis.HOUR, 5 * Millis.HOUR, Millis.DAY);

  /** What is counted job by job in a leaf, and summed up the tree. */
  private static final class Count {
    final Amounts underNotice = new Amounts();
    final Set<String> users = new HashSet<>();
    final int[] runningByAge = new int[AGE_BOUNDS.size() + 1];
    long attemptsUnderNotice;
    long coveredWaiting;
    int jobs;

    void add(Count child) {
      underNotice.add(child.underNotice, 1);
      users.addAll(child.users);
      Arrays.setAll(runningByAge, age -> runningByAge[age] + child.runningByAge[age]);
      attemptsUnderNotice += child.attemptsUnderNotice;
      coveredWaiting += child.coveredWaiting;
      jobs += child.jobs;
    }
  }

  private final Cluster cluster;
  private final Coverage coverage;
  private final FairShares shares;
  private final Starvation starvation;

  public Census(Cluster cluster, Coverage coverage, FairShares shares, Starvation starvation) {
    this.cluster = cluster;
    this.coverage = coverage;
    this.shares = shares;
    this.starvation = starvation;
  }

  public Figures take(Map<Tier, Figures.Searches> searches, Collection<Line> lines) {
    List<Count> counts = countAll(lines);
    List<Resources> steady = shares.steady();
    List<QueueFigures.Starvation> belowGuarantee = starvation.figures(Starvation.Of.GUARANTEE);
    List<QueueFigures.Starvation> belowFairShare = starvation.figures(Starvation.Of.FAIR_SHARE);
    Nodes nodes = cluster.nodes();
    List<QueueFigures> queues = new ArrayList<>();
    for (Queue queue : cluster.queues().all()) {
      int i = queue.index();
      Map<String, Long> limits = new TreeMap<>();
      queue
          .limits()
          .forEach(
              limit -> limits.put(cluster.dimensions().name(limit.dimension()), limit.stated()));
      queues.add(
          new QueueFigures(
              queue.path(),
              queue.isLeaf(),
              queue.weight(),
              queue.policy(),
              queue.settings(),
              cluster.dimensions().resources(queue.guarantee()::get),
              limits,
              shares.resourcesOf(queue),
              steady.get(i),
              nodes.capacity().dominantShareOf(queue.account()::occupied),
              gauges(queue, counts.get(i)),
              belowGuarantee.get(i),
              belowFairShare.get(i),
              queue.totals().counters()));
    }
    return new Figures(
        cluster.now(),
        queues,
        nodes.totalResources(),
        cluster.nodes(Pool.LENT).totalResources(),
        nodes.size(),
        nodes.reachableCount(),
        nodesThat(condition -> condition.cordon() != null),
        nodesThat(condition -> condition.drainBy() != null),
        nodesThat(NodeCondition::lost),
        nodes.joinedCount(),
        nodes.removedCount(),
        searches,
        cluster.plans().settledCounts());
  }

  public NodeView view(Node node) {
    List<NodeView.Part> parts = new ArrayList<>(node.attempts().size());
    node.attempts().forEach(attempt -> parts.add(attempt.job().part()));
    return view(node, parts);
  }

  public NodeView view(Node node, List<NodeView.Part> parts) {
    Node lent = requireNonNull(cluster.nodes(Pool.LENT).find(node.name()));
    return new NodeView(
        node.spec(),
        node.isReachable(),
        node.attempts().size() + lent.attempts().size(),
        cluster.dimensions().resources(node.account()::occupied),
        load(node.account(), Stage.HELD).resources(),
        cluster.dimensions().resources(lent.capacity()::get),
        cluster.dimensions().resources(lent.account()::occupied),
        parts,
        node.condition(),
        node.owners().stream().map(Queue::path).toList());
  }

  private int nodesThat(Predicate<NodeCondition> test) {
    return (int) cluster.conditions().abnormal().values().stream().filter(test).count();
  }

  private List<Count> countAll(Collection<Line> lines) {
    List<Queue> queues = cluster.queues().all();
    List<Count> counts = queues.stream().map(this::countOwn).toList();
    new CoveredWaiting(coverage)
        .byLeaf(lines)
        .forEach((leaf, tasks) -> counts.get(leaf.index()).coveredWaiting += tasks);
    for (Attempt victim : cluster.attempts().underNotice()) {
      Count count = counts.get(victim.job().queue().index());
      count.underNotice.add(victim.job().request(), 1);
      count.attemptsUnderNotice++;
    }
    for (Plan plan : cluster.plans().all()) {
      if (coverage.coversPlaced(plan.job(), 0, Coverage.Uses.PRESENT)) {
        counts.get(plan.job().queue().index()).coveredWaiting += plan.job().width();
      }
    }
    for (Queue queue : queues.reversed()) {
      queue.children().forEach(child -> counts.get(queue.index()).add(counts.get(child.index())));
    }
    return counts;
  }

  private Count countOwn(Queue queue) {
    Count count = new Count();
    count.jobs = queue.jobCount();
    for (Pool pool : Pool.values()) {
      count.users.addAll(queue.holdings(pool).users().keySet());
      for (Job job : queue.holdings(pool).runningJobs()) {
        long age = cluster.now() - job.submittedAt();
        int bucket = 0;
        while (bucket < AGE_BOUNDS.size() && age >= AGE_BOUNDS.get(bucket)) {
          bucket++;
        }
        count.runningByAge[bucket]++;
      }
    }
    return count;
  }

  private QueueFigures.Gauges gauges(Queue queue, Count count) {
    Account account = queue.account();
    Account lent = queue.holdings(Pool.LENT).account();
    QueueFigures.Load stopping = load(account, Stage.STOPPING).plus(load(account, Stage.STUCK));
    int runningJobs = Arrays.stream(count.runningByAge).sum();
    return new QueueFigures.Gauges(
        load(account, Stage.DEFERRED).plus(load(lent, Stage.DEFERRED)),
        load(account, Stage.WAITING),
        load(account, Stage.HELD),
        load(account, Stage.RUNNING).plus(stopping),
        stopping,
        new QueueFigures.Load(
            count.attemptsUnderNotice, cluster.dimensions().resources(count.underNotice::get)),
        load(lent, Stage.WAITING),
        load(lent, Stage.RUNNING).plus(load(lent, Stage.STOPPING)).plus(load(lent, Stage.STUCK)),
        new QueueFigures.Load(queue.volumes(), Resources.of(Resources.DISK, queue.volumeBytes())),
        count.coveredWaiting,
        count.jobs - runningJobs,
        runningJobs,
        count.users.size(),
        Arrays.stream(count.runningByAge).boxed().toList());
  }

  private QueueFigures.Load load(Account account, Stage stage) {
    return new QueueFigures.Load(
        account.tasks(stage), cluster.dimensions().resources(d -> account.amount(stage, d)));
  }
}
