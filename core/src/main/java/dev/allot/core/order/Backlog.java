package dev.allot.core.order;

import static java.util.Objects.requireNonNullElse;

import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Pool;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.Shape;
import dev.allot.core.placement.Misfit;
import dev.allot.core.placement.NodeChooser;
import dev.allot.core.quota.Coverage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One pool's jobs with a ready task, in lines. It remembers which shapes fit nowhere and which
 * lines a limit stops, so that a pass can end as soon as nothing more can start.
 */
public final class Backlog {
  /** With more nodes to try than this, asking the index again is cheaper than trying each. */
  private static final int FEW_NODES = 16;

  /** The lines of one shape, in any queues that may use the same nodes. */
  static final class Kind {
    record Key(Shape shape, @Nullable Queue dedication) {
      static Key of(Job job) {
        return new Key(job.shape(), job.queue().dedication());
      }
    }

    final Job example;
    int lines;

    /** Those that are neither parked nor capped. */
    int hopefulLines;

    boolean fitsNowhere;

    Kind(Job example) {
      this.example = example;
    }
  }

  private final Cluster cluster;
  private final Pool pool;
  private final FairOrder order;
  private final Map<Line.Key, Line> lines = new LinkedHashMap<>();
  private final Map<Job, Line> lineOfJob = new HashMap<>();
  private final Map<Kind.Key, Kind> kinds = new LinkedHashMap<>();
  private final Set<Kind> hopeful = new LinkedHashSet<>();
  private final Map<Queue, List<Line>> cappedBy = new HashMap<>();
  private final List<Line> parked = new ArrayList<>();
  private final Consumer<Line> onNewFirst;

  /**
   * Valid until the queue tree is replaced. {@code onNewFirst} hears of each line with a new first
   * job.
   */
  public Backlog(Cluster cluster, Coverage coverage, Pool pool, Consumer<Line> onNewFirst) {
    this.pool = pool;
    this.cluster = cluster;
    this.order = new FairOrder(cluster, coverage, pool);
    this.onNewFirst = onNewFirst;
    cluster.jobs().all().forEach(this::refresh);
  }

  public Collection<Line> lines() {
    return Collections.unmodifiableCollection(lines.values());
  }

  public @Nullable Line lineOf(Job job) {
    return lineOfJob.get(job);
  }

  /** The next line to serve, or null once no line could start anything. */
  public @Nullable Line next() {
    return hopeful.isEmpty() ? null : order.first();
  }

  /** Free room for a line's next task, or nothing. A failure is remembered until room is gained. */
  public List<Node> findRoom(Line line, NodeChooser chooser) {
    List<Node> nodes =
        line.kind.fitsNowhere ? List.of() : chooser.choose(line.first(), NodeChooser.Allowance.ANY);
    if (nodes.isEmpty()) {
      setFitsNowhere(line.kind, true);
    }
    return nodes;
  }

  public int hopefulShapes() {
    return hopeful.size();
  }

  public void refresh(Job job) {
    Line line = lineOfJob.get(job);
    if (line == null && job.readyCount() > 0 && job.pool() == pool) {
      join(job);
    } else if (line != null && job.readyCount() == 0) {
      leave(job, line);
    } else if (line != null && !line.key.rank().equals(job.rank())) {
      leave(job, line);
      join(job);
    } else if (line != null && job.shape().ownJob() != 0) {
      // Another of its tasks or volumes is ready, or its spread has room again.

      setFitsNowhere(line.kind, false);
    }
  }

  public void useMoved(Queue leaf) {
    if (lines.isEmpty()) {
      return;
    }
    order.touch(leaf);
    for (int i = 0; i < leaf.depth() && !cappedBy.isEmpty(); i++) {
      for (Line line :
          requireNonNullElse(cappedBy.remove(leaf.lineage().get(i)), List.<Line>of())) {
        setState(line, line.parked, false);
      }
    }
  }

  /** Past use decays, so the queues ordered by it change places as time passes. */
  public void timeMoved() {
    cluster.queues().withHistory().forEach(order::touch);
  }

  public void takeInGainedRoom() {
    List<Node> nodes = cluster.changes().drainGainedRoom(pool);
    if (nodes.isEmpty()) {
      return;
    }
    for (Kind kind : kinds.values()) {
      if (kind.fitsNowhere && (nodes.size() > FEW_NODES || fitsAny(kind.example, nodes))) {
        setFitsNowhere(kind, false);
      }
    }
  }

  private static boolean fitsAny(Job job, List<Node> nodes) {
    for (Node node : nodes) {
      if (Misfit.of(job, node) == null) {
        return true;
      }
    }
    return false;
  }

  /** Tries every shape that is still thought to fit, without waiting for its turn. */
  public void verifyShapes(Predicate<Job> fitsSomewhere) {
    List.copyOf(hopeful).forEach(kind -> setFitsNowhere(kind, !fitsSomewhere.test(kind.example)));
  }

  /** Until that queue's use moves, the line is no reason to go on with a pass. */
  public void markCapped(Line line, Queue by) {
    if (!line.capped) {
      cappedBy.computeIfAbsent(by, _ -> new ArrayList<>()).add(line);
      setState(line, line.parked, true);
    }
  }

  /** Takes a blocked line out of the order, so that those behind it get their turn. */
  public void park(Line line) {
    order.remove(line);
    parked.add(line);
    setState(line, true, line.capped);
  }

  public void unparkAll() {
    for (Line line : parked) {
      if (!line.isEmpty()) {
        setState(line, false, line.capped);
        order.put(line);
      }
    }
    parked.clear();
  }

  private void join(Job job) {
    Line line =
        lines.computeIfAbsent(
            Line.Key.of(job),
            key -> new Line(key, kinds.computeIfAbsent(Kind.Key.of(job), _ -> new Kind(job))));
    boolean isNew = line.isEmpty();
    line.jobs.add(job);
    lineOfJob.put(job, line);
    if (isNew) {
      line.kind.lines++;
      countHopeful(line, 1);
    }
    if (line.first().equals(job)) {
      firstChanged(line);
    }
  }

  private void leave(Job job, Line line) {
    boolean wasFirst = line.first().equals(job);
    line.jobs.remove(job);
    lineOfJob.remove(job);
    if (line.isEmpty()) {
      countHopeful(line, -1);
      order.remove(line);
      lines.remove(line.key);
      if (--line.kind.lines == 0) {
        kinds.remove(Kind.Key.of(job));
      }
    } else if (wasFirst) {
      firstChanged(line);
    }
  }

  private void firstChanged(Line line) {
    if (!line.parked) {
      order.put(line);
    }
    onNewFirst.accept(line);
  }

  private void setState(Line line, boolean isParked, boolean isCapped) {
    if (!line.isEmpty()) {
      countHopeful(line, -1);
      line.parked = isParked;
      line.capped = isCapped;
      countHopeful(line, 1);
    }
  }

  private void countHopeful(Line line, int change) {
    if (!line.parked && !line.capped) {
      line.kind.hopefulLines += change;
      setFitsNowhere(line.kind, line.kind.fitsNowhere);
    }
  }

  private void setFitsNowhere(Kind kind, boolean fitsNowhere) {
    kind.fitsNowhere = fitsNowhere;
    if (fitsNowhere || kind.hopefulLines == 0) {
      hopeful.remove(kind);
    } else {
      hopeful.add(kind);
    }
  }
}
