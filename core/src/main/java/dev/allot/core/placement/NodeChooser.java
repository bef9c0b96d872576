package dev.allot.core.placement;

import static java.util.Objects.requireNonNull;

import dev.allot.core.cluster.GpuDemand;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Nodes;
import dev.allot.core.cluster.Queue;
import dev.allot.core.cluster.RoomIndex;
import dev.allot.core.resource.Dimensions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Finds free room for a task: the best on a small cluster, and the best of the tightest few on a
 * large one.
 */
public final class NodeChooser {
  /** Up to this many nodes, looking at all is about as quick as the index. */
  private static final int FEW_NODES = 64;

  private static final int SAMPLE = 6;

  /** The tightest fit for a GPU is often not the best, so it is worth looking much further. */
  private static final int SAMPLE_WITH_GPUS = 128;

  private static final int SAMPLE_PER_CELL = 2;
  private static final int MISSES_PER_CELL = 16;

  /** Further limits how many members a node may take. */
  public interface Allowance {
    Allowance ANY = _ -> Integer.MAX_VALUE;

    int membersOn(Node node);
  }

  private final Nodes nodes;
  private final GpuDemand demand;

  public NodeChooser(Nodes nodes, GpuDemand demand) {
    this.demand = demand;
    this.nodes = nodes;
  }

  /** A node for each member of the job's next task, or nothing if it does not fit. */
  public List<Node> choose(Job job, Allowance allowance) {
    Queue owner = job.queue().dedication();
    // A queue's own nodes come first, since nobody else can use them.
    List<Node> own =
        owner == null
            ? List.of()
            : place(
                job,
                fittingAmong(
                    nodes.mayMatch(requireNonNull(owner.dedicatedNodes())),
                    job,
                    node -> node.owners().isEmpty() ? 0 : allowance.membersOn(node)),
                allowance);
    return own.isEmpty() ? place(job, fitting(job, allowance), allowance) : own;
  }

  private static List<Node> fittingAmong(Collection<Node> nodes, Job job, Allowance allowance) {
    List<Node> fitting = new ArrayList<>();
    for (Node node : nodes) {
      if (slots(job, node, allowance) > 0) {
        fitting.add(node);
      }
    }
    return fitting;
  }

  private List<Node> place(Job job, List<Node> fitting, Allowance allowance) {
    if (fitting.isEmpty()) {
      return List.of();
    }
    return job.width() == 1 ? List.of(best(job, fitting)) : placeGang(job, fitting, allowance);
  }

  private List<Node> fitting(Job job, Allowance allowance) {
    Collection<Node> labelled = nodes.mayTake(job);
    if (job.pins() != null
        || labelled.size() <= FEW_NODES
        || labelled.size() < nodes.size() / FEW_NODES) {
      return fittingAmong(labelled, job, allowance);
    }
    Sample sample = new Sample(job, allowance, /* skims= */ job.width() == 1);
    nodes.byRoom().visit(job.request(), sample);
    if (sample.found.isEmpty() && sample.skipped) {
      sample = new Sample(job, allowance, /* skims= */ false);
      nodes.byRoom().visit(job.request(), sample);
    }
    return sample.found;
  }

  /** Least GPU made unusable, where demand shows that; then least stranded. */
  private Node best(Job job, List<Node> fitting) {
    boolean weighsGpus = fitting.size() > 1 && UsableGpus.canBeJudged(demand);
    Node best = fitting.getFirst();
    long bestLoss = Long.MAX_VALUE;
    double bestScore = Double.POSITIVE_INFINITY;
    for (Node node : fitting) {
      long loss = weighsGpus ? UsableGpus.lostBy(job, node, demand) : 0;
      double score = Stranding.score(node, job);
      if (loss < bestLoss || (loss == bestLoss && score < bestScore)) {
        best = node;
        bestLoss = loss;
        bestScore = score;
      }
    }
    return best;
  }

  /** Fills the tightest nodes of the domain that has the least room to spare. */
  private static List<Node> placeGang(Job job, List<Node> fitting, Allowance allowance) {
    ToIntFunction<Node> slots = node -> slots(job, node, allowance);
    List<Node> tightest = new ArrayList<>();
    long fewestSlots = Long.MAX_VALUE;
    for (List<Node> domain : Domains.split(job, fitting)) {
      long total = domain.stream().mapToLong(slots::applyAsInt).sum();
      if (total < fewestSlots && Domains.fill(job, domain, slots).size() == job.width()) {
        tightest = domain;
        fewestSlots = total;
      }
    }
    List<Node> sorted = new ArrayList<>(tightest);
    sorted.sort(Comparator.comparingDouble(node -> Stranding.score(node, job)));
    List<Node> placement = Domains.fill(job, sorted, slots);
    // Where the values of two bounded labels cross, only some orders fill.
    return job.inMemberOrder(
        placement.size() == job.width() ? placement : Domains.fill(job, tightest, slots));
  }

  private static int slots(Job job, Node node, Allowance allowance) {
    if (!node.available().holds(job.request()) || Misfit.of(job, node) != null) {
      return 0;
    }
    return Math.min(
        job.width() == 1 ? 1 : Math.min(job.mostOn(node), node.slots(job)),
        allowance.membersOn(node));
  }

  /**
   * Collects fitting nodes until there is enough choice. Nodes of one cell are much alike, so a
   * skim takes few.
   */
  private final class Sample implements RoomIndex.Visitor {
    private final Job job;
    private final Allowance allowance;
    private final boolean skims;
    private final List<Node> found = new ArrayList<>();
    private long slots;
    private int hitsInCell;
    private int missesInCell;
    private boolean skipped;

    Sample(Job job, Allowance allowance, boolean skims) {
      this.job = job;
      this.allowance = allowance;
      this.skims = skims;
    }

    @Override
    public RoomIndex.Next visit(Node node, boolean firstInCell) {
      if (firstInCell) {
        hitsInCell = 0;
        missesInCell = 0;
      }
      int here = slots(job, node, allowance);
      if (here > 0) {
        found.add(node);
        slots += here;
        hitsInCell++;
      } else {
        missesInCell++;
      }
      if (found.size() >= SAMPLE
          && (found.size() >= SAMPLE_WITH_GPUS || !mayWasteGpus())
          && slots >= job.width()
          && job.spec().same() == null
          && (job.width() == 1 || !job.spread().isBounded())) {
        return RoomIndex.Next.NOTHING;
      } else if (skims && (hitsInCell == SAMPLE_PER_CELL || missesInCell == MISSES_PER_CELL)) {
        skipped = true;
        return RoomIndex.Next.CELL;
      }
      return RoomIndex.Next.NODE;
    }

    /** Nodes with no free GPU come first, and nothing is wasted on one of those. */
    private boolean mayWasteGpus() {
      return job.width() == 1
          && UsableGpus.canBeJudged(demand)
          && found.getFirst().available().get(Dimensions.GPU) > 0;
    }
  }
}
