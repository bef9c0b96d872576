package dev.allot.core.share;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Account;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Snapshot;
import dev.allot.core.cluster.Stage;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.quota.Coverage;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.resource.Resources;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Times each queue's shortfalls against its guarantee and its fair share. */
public final class Starvation {
  /** What a queue can be short of. */
  public enum Of {
    GUARANTEE,
    FAIR_SHARE
  }

  /** A claimant's own queue says how far, and for how long, the top of its side must be under. */
  private record Terms(double threshold, long timeout) {
    static Terms of(Queue queue) {
      return new Terms(queue.settings().fairShareThreshold(), queue.settings().fairShareTimeout());
    }
  }

  /** When the first of a queue's running timeouts passes. */
  private record Timer(long at, int queue) {}

  private static final class Watch {
    @Nullable Timer timer;
    final Shortfall guarantee = new Shortfall();
    final Shortfall fairShare = new Shortfall();

    /** For the leaves below whose terms differ from this queue's. */
    final Map<Terms, Shortfall> onOtherTerms = new LinkedHashMap<>();

    Shortfall of(Of kind) {
      return kind == Of.GUARANTEE ? guarantee : fairShare;
    }
  }

  private final Cluster cluster;
  private final FairShares shares;
  private final Map<Queue, Watch> watches = new HashMap<>();
  private final BitSet unsettled = new BitSet();
  private long treeVersion = -1;
  private final NavigableSet<Timer> timers =
      new TreeSet<>(Comparator.comparingLong(Timer::at).thenComparingInt(Timer::queue));

  public Starvation(Cluster cluster, FairShares shares) {
    this.cluster = cluster;
    this.shares = shares;
  }

  public long nextTimeout() {
    return timers.isEmpty() ? Millis.NEVER : timers.first().at();
  }

  /**
   * From when a leaf may claim fair share for one of its levels; never, if that level is not short.
   */
  public long fairClaimFrom(Queue level, Queue leaf) {
    Terms terms = Terms.of(leaf);
    Watch watch = watch(level);
    return watch.onOtherTerms.getOrDefault(terms, watch.fairShare).dueAt(terms.timeout());
  }

  /** Brings shares and clocks up to date. Returns whether a timeout may have passed. */
  public boolean update() {
    List<Queue> queues = cluster.queues().all();
    if (treeVersion != cluster.changes().treeVersion()) {
      followTree();
    }
    BitSet moved = shares.update();
    boolean timedOut = nextTimeout() <= cluster.now();
    while (nextTimeout() <= cluster.now()) {
      moved.set(timers.removeFirst().queue());
    }
    moved.stream().skip(moved.get(0) ? 1 : 0).forEach(index -> time(queues.get(index)));
    unsettled.or(moved);
    return timedOut;
  }

  /**
   * Begins and ends spells. It is called after a pass, so that an ask which the pass met at once is
   * no spell. A parent's own spell counts only while nothing below it asks.
   */
  public void settleSpells() {
    for (int i = unsettled.length() - 1; i >= 0; i = unsettled.previousSetBit(i - 1)) {
      Queue queue = cluster.queues().all().get(i);
      for (Of kind : Of.values()) {
        boolean below = false;
        for (Queue child : queue.children()) {
          below = below || watch(child).of(kind).anyAsking;
        }
        boolean asking =
            !below && isPastTimeout(queue, kind) && !ownAsk(queue, kind).equals(Resources.NONE);
        watch(queue).of(kind).anyAsking = below || asking;
        setAsking(queue, kind, asking);
      }
      if (queue.parent() != null) {
        unsettled.set(queue.parent().index());
      }
    }
    unsettled.clear();
  }

  /** Every queue's figures, by index. */
  public List<QueueFigures.Starvation> figures(Of kind) {
    List<Queue> queues = cluster.queues().all();
    QueueFigures.Starvation[] figures = new QueueFigures.Starvation[queues.size()];
    for (Queue queue : queues.reversed()) {
      Shortfall own = watch(queue).of(kind);
      long present = own.askingSince == Millis.NEVER ? 0 : cluster.now() - own.askingSince;
      long total = own.endedMillis + present;
      Resources asked = Resources.NONE;
      for (Queue child : queue.children()) {
        QueueFigures.Starvation below = figures[child.index()];
        asked = asked.plus(below.ask());
        present = Math.max(present, below.presentMillis());
        total += below.totalMillis() - watch(child).of(kind).endedMillis;
      }
      figures[queue.index()] =
          new QueueFigures.Starvation(
              largerOf(asked, ownAsk(queue, kind)), present, total, own.spells);
    }
    return List.of(figures);
  }

  /**
   * Restarts the clocks: events that were replayed may have broken the shortfalls that they timed.
   */
  public void forgetShortfalls() {
    watches
        .values()
        .forEach(
            watch -> {
              watch.guarantee.shortSince = Millis.NEVER;
              watch.fairShare.shortSince = Millis.NEVER;
            });
  }

  public List<Snapshot.SavedShortfalls> save() {
    return cluster.queues().all().stream()
        .map(
            queue ->
                new Snapshot.SavedShortfalls(
                    queue.path(), watch(queue).guarantee.save(), watch(queue).fairShare.save()))
        .toList();
  }

  public void restore(List<Snapshot.SavedShortfalls> saved) {
    for (Snapshot.SavedShortfalls each : saved) {
      Queue queue = cluster.queues().find(each.queue());
      if (queue != null) {
        watch(queue).guarantee.restore(each.guarantee());
        watch(queue).fairShare.restore(each.fairShare());
      }
    }
  }

  private Watch watch(Queue queue) {
    return watches.computeIfAbsent(queue, _ -> new Watch());
  }

  private void followTree() {
    treeVersion = cluster.changes().treeVersion();
    unsettled.clear();
    timers.clear();
    Set<Queue> removed = new HashSet<>(watches.keySet());
    cluster.queues().all().forEach(removed::remove);
    removed.forEach(
        queue -> EnumSet.allOf(Of.class).forEach(kind -> setAsking(queue, kind, false)));
    watches.keySet().removeAll(removed);
    for (Watch watch : watches.values()) {
      watch.onOtherTerms.clear();
      watch.timer = null;
    }
    for (Queue leaf : cluster.queues().leaves()) {
      for (Queue level : leaf.lineage()) {
        if (!Terms.of(level).equals(Terms.of(leaf))) {
          watch(level).onOtherTerms.putIfAbsent(Terms.of(leaf), new Shortfall());
        }
      }
    }
  }

  private void time(Queue queue) {
    Watch watch = watch(queue);
    boolean isShort = false;
    for (int d = 0; d < queue.guarantee().size(); d++) {
      isShort |= missingGuarantee(queue, d) > 0;
    }
    watch.guarantee.setShort(isShort, cluster.now());
    long next = ifAhead(watch.guarantee.dueAt(queue.settings().guaranteeTimeout()));
    next = Math.min(next, timeFairShare(queue, Terms.of(queue), watch.fairShare));
    for (Map.Entry<Terms, Shortfall> other : watch.onOtherTerms.entrySet()) {
      next = Math.min(next, timeFairShare(queue, other.getKey(), other.getValue()));
    }
    if (watch.timer != null) {
      timers.remove(watch.timer);
    }
    watch.timer = next == Millis.NEVER ? null : new Timer(next, queue.index());
    if (watch.timer != null) {
      timers.add(watch.timer);
    }
  }

  /**
   * The threshold only starts the clock: once that has run out, the queue is short of its whole
   * share.
   */
  private long timeFairShare(Queue queue, Terms terms, Shortfall shortfall) {
    Account account = queue.account();
    boolean claiming = shortfall.dueAt(terms.timeout()) <= cluster.now();
    boolean isShort =
        isUnder(queue, terms.threshold(), account::use)
            || (claiming && isUnder(queue, 1, account::occupied) && canGetMore(queue, queue));
    shortfall.setShort(isShort, cluster.now());
    return ifAhead(shortfall.dueAt(terms.timeout()));
  }

  /**
   * A share is rarely a whole number of tasks, and a claim for the last fraction would never end.
   */
  private boolean canGetMore(Queue level, Queue below) {
    return below.account().tasks(Stage.HELD) > 0
        || below.children().stream().anyMatch(child -> canGetMore(level, child))
        || below.ranks().values().stream()
            .flatMap(rank -> rank.jobs().stream())
            .anyMatch(
                job ->
                    job.readyCount() > 0
                        && shares.dimensionExceeded(level, job, Coverage.Uses.PRESENT) < 0);
  }

  private boolean isUnder(Queue queue, double fraction, IntToLongFunction use) {
    boolean hasShare = false;
    for (int d = 0; d < cluster.dimensions().size(); d++) {
      double share = shares.of(queue, d);
      if (share > 0 && use.applyAsLong(d) >= fraction * share) {
        return false;
      }
      hasShare |= share > 0;
    }
    return hasShare;
  }

  private long ifAhead(long time) {
    return time > cluster.now() ? time : Millis.NEVER;
  }

  private boolean isPastTimeout(Queue queue, Of kind) {
    long timeout =
        kind == Of.GUARANTEE
            ? queue.settings().guaranteeTimeout()
            : queue.settings().fairShareTimeout();
    return watch(queue).of(kind).dueAt(timeout) <= cluster.now();
  }

  private Resources ownAsk(Queue queue, Of kind) {
    if (!isPastTimeout(queue, kind)) {
      return Resources.NONE;
    }
    return cluster
        .dimensions()
        .resources(
            d ->
                kind == Of.GUARANTEE
                    ? missingGuarantee(queue, d)
                    : Math.round(shares.of(queue, d)) - queue.account().occupied(d));
  }

  private static long missingGuarantee(Queue queue, int dimension) {
    return Math.min(queue.guarantee().get(dimension), queue.account().demand(dimension))
        - queue.account().occupied(dimension);
  }

  private Resources largerOf(Resources left, Resources right) {
    Dimensions dimensions = cluster.dimensions();
    return dimensions.resources(
        d -> Math.max(left.get(dimensions.name(d)), right.get(dimensions.name(d))));
  }

  private void setAsking(Queue queue, Of kind, boolean asking) {
    Shortfall own = watch(queue).of(kind);
    if (asking == (own.askingSince != Millis.NEVER)) {
      return;
    }
    for (Queue level = queue; level != null; level = level.parent()) {
      Shortfall totals = watch(level).of(kind);
      totals.spells += asking ? 1 : 0;
      totals.endedMillis += asking ? 0 : cluster.now() - own.askingSince;
    }
    own.askingSince = asking ? cluster.now() : Millis.NEVER;
  }
}
