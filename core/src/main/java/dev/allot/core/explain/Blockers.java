package dev.allot.core.explain;

import static java.util.Objects.requireNonNull;

import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Node;
import dev.allot.core.cluster.Pool;
import dev.allot.core.job.Constraints;
import dev.allot.core.order.Line;
import dev.allot.core.placement.Domains;
import dev.allot.core.placement.Misfit;
import dev.allot.core.quota.Policy;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;
import dev.allot.core.resource.Resources;
import dev.allot.core.storage.Volume;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts what keeps a job's next task out of free room, with the checks that placement uses. */
final class Blockers {
  private static final int MOST_VOLUMES_NAMED = 5;
  private static final int MOST_TASKS_LOOKED_AT = 10_000;

  private final Cluster cluster;
  private final Job job;

  Blockers(Cluster cluster, Job job) {
    this.cluster = cluster;
    this.job = job;
  }

  List<Finding> limits() {
    Dimensions dimensions = cluster.dimensions();
    List<Finding> found = new ArrayList<>();
    for (Limit limit : job.limits()) {
      int d = limit.dimension();
      if (Misfit.binds(limit, job)) {
        found.add(
            new Blocker.LimitReached(
                limit.queue().path(),
                dimensions.name(d),
                dimensions.single(d, limit.stated()),
                dimensions.single(d, limit.stated() - limit.headroomNow()),
                dimensions.single(d, job.taskRequest().get(d))));
      }
    }
    return found;
  }

  /**
   * Nothing if the task fits in free room. A node is counted under each resource that it is short
   * of.
   */
  List<Finding> nodes() {
    if (cluster.nodes().size() == 0) {
      return job.pins() == null ? List.of(new Blocker.NoNodes()) : forVolumes(0);
    }
    Map<Misfit, List<Node>> misfits = new EnumMap<>(Misfit.class);
    if (job.pins() != null) {
      misfits.put(Misfit.NOT_ITS_VOLUME, new ArrayList<>());
    }
    List<Node> fitting = new ArrayList<>();
    for (Node node : cluster.nodes().all()) {
      Misfit misfit = misfit(node);
      (misfit == null ? fitting : misfits.computeIfAbsent(misfit, _ -> new ArrayList<>()))
          .add(node);
    }
    int fit =
        Domains.split(job, fitting).stream()
            .mapToInt(
                domain ->
                    Domains.fill(
                            job,
                            domain,
                            node -> Math.min(job.mostOn(node), inPool(node).slots(job)))
                        .size())
            .max()
            .orElse(0);
    List<Finding> found = new ArrayList<>();
    if (fit < job.width()) {
      if (job.width() > 1) {
        found.add(
            new Blocker.GangTooWide(
                job.width(), fit, job.spec().same(), Domains.fitsWhenEmpty(job, cluster.nodes())));
      }
      misfits.forEach((misfit, nodes) -> found.addAll(describe(misfit, nodes)));
    }
    return found;
  }

  List<Finding> jobsAhead() {
    long ahead =
        job.holdings().ranks().tailMap(job.rank()).values().stream()
            .flatMap(rank -> rank.jobs().stream())
            .filter(other -> other.readyCount() > 0 && Line.JOB_ORDER.compare(other, job) < 0)
            .filter(
                other ->
                    job.queue().policy() != Policy.FAIR
                        || other.spec().user().equals(job.spec().user())
                        || !other.rank().equals(job.rank()))
            .count();
    return ahead == 0 ? List.of() : List.of(new Blocker.JobsAhead((int) ahead, job.queue().path()));
  }

  /** For a revocable job, a node that would do but lends too little has no room. */
  private @Nullable Misfit misfit(Node node) {
    if (job.pool() == Pool.LENT && Misfit.isEligible(job, node)) {
      return Misfit.of(job, inPool(node)) == null ? null : Misfit.NO_ROOM;
    }
    return Misfit.of(job, node);
  }

  private Node inPool(Node node) {
    return job.pool() == node.pool()
        ? node
        : requireNonNull(cluster.nodes(job.pool()).find(node.name()));
  }

  private List<Finding> describe(Misfit misfit, List<Node> nodes) {
    return switch (misfit) {
      case NOT_ITS_VOLUME -> forVolumes(nodes.size());
      case WRONG_LABEL -> byLabel(nodes);
      case WRONG_USER -> List.of(new Blocker.WrongUser(nodes.size(), job.spec().user()));
      case DEDICATED -> List.of(new Blocker.Dedicated(nodes.size()));
      case CORDONED ->
          List.of(
              new Blocker.Cordoned(
                  nodes.size(),
                  nodes.getFirst().name(),
                  requireNonNull(nodes.getFirst().condition().cordon())));
      case SPREAD -> bySpread(nodes);
      case NO_DEVICE ->
          List.of(
              new Blocker.NoDevice(
                  nodes.size(),
                  cluster.dimensions().single(Dimensions.GPU, job.request().get(Dimensions.GPU))));
      case UNREACHABLE -> List.of(new Blocker.Unreachable(nodes.size()));
      case TOO_SMALL ->
          byResource(
              nodes,
              Node::capacity,
              (count, resource, needed, most, _) ->
                  new Blocker.TooSmall(count, resource, needed, most));
      case NO_ROOM ->
          byResource(
              nodes,
              node -> inPool(node).available(),
              job.pool() == Pool.LENT ? Blocker.NothingToLend::new : Blocker.NoRoom::new);
    };
  }

  /**
   * Names the first few volumes that no node can offer now, or else counts the nodes without them.
   */
  private List<Finding> forVolumes(int otherNodes) {
    List<Finding> found =
        IntStream.iterate(job.nextReady(0), task -> task >= 0, task -> job.nextReady(task + 1))
            .limit(MOST_TASKS_LOOKED_AT)
            .flatMap(task -> IntStream.range(task, task + job.width()))
            .mapToObj(task -> troubleWith(cluster.volumes().of(job, task)))
            .flatMap(Optional::stream)
            .distinct()
            .limit(MOST_VOLUMES_NAMED)
            .toList();
    return found.isEmpty() && otherNodes > 0
        ? List.of(new Blocker.VolumesElsewhere(otherNodes))
        : found;
  }

  private Optional<Finding> troubleWith(List<Volume> volumes) {
    Volume first = volumes.getFirst();
    for (Volume volume : volumes) {
      Node node = volume.node() == null ? null : cluster.nodes().find(volume.node());
      if (volume.node() != null && (node == null || !node.isReachable())) {
        return Optional.of(new Blocker.VolumeNodeMissing(volume.name(), volume.node()));
      } else if (volume.state() != Volume.State.READY) {
        return Optional.of(new Blocker.VolumeNotReady(volume.name(), volume.note()));
      } else if (!Objects.equals(volume.node(), first.node())) {
        return Optional.of(new Blocker.VolumesApart(first.name(), volume.name()));
      }
    }
    return Optional.empty();
  }

  private List<Finding> byLabel(List<Node> nodes) {
    Map<String, Integer> lacking = new TreeMap<>();
    Map<String, Integer> excluded = new TreeMap<>();
    for (Node node : nodes) {
      String label = requireNonNull(Misfit.unmetLabel(job, node));
      String value = node.spec().labels().get(label);
      (value != null && ruleOf(label).not().contains(value) ? excluded : lacking)
          .merge(label, 1, Integer::sum);
    }
    List<Finding> found = new ArrayList<>();
    lacking.forEach(
        (label, count) ->
            found.add(
                new Blocker.WrongLabel(
                    count,
                    label,
                    ruleOf(label).oneOf().isEmpty()
                        ? null
                        : String.join(" or ", ruleOf(label).oneOf()))));
    excluded.forEach(
        (label, count) ->
            found.add(
                new Blocker.ExcludedLabel(count, label, String.join(" or ", ruleOf(label).not()))));
    return found;
  }

  private List<Finding> bySpread(List<Node> nodes) {
    Map<String, Integer> counts = new TreeMap<>();
    nodes.forEach(
        node -> job.spread().fullOn(node).forEach(label -> counts.merge(label, 1, Integer::sum)));
    List<Finding> found = new ArrayList<>();
    counts.forEach(
        (label, count) -> found.add(new Blocker.SpreadFull(count, label, ruleOf(label).atMost())));
    return found;
  }

  private Constraints.Rule ruleOf(String label) {
    return job.spec()
        .constraints()
        .byLabel()
        .getOrDefault(label, Constraints.Rule.anyOf(List.of()));
  }

  private interface Shortage {
    Blocker of(int nodes, String resource, Resources needed, Resources most, String nodeWithMost);
  }

  private List<Finding> byResource(
      List<Node> nodes, Function<Node, Amounts> room, Shortage shortage) {
    Dimensions dimensions = cluster.dimensions();
    List<Finding> found = new ArrayList<>();
    for (int d = 0; d < job.request().size(); d++) {
      int lacking = 0;
      long most = -1;
      Node best = null;
      for (Node node : nodes) {
        Amounts here = room.apply(node);
        if (here.isShortOf(job.request(), d)) {
          lacking++;
          best = here.get(d) > most ? node : best;
          most = Math.max(most, here.get(d));
        }
      }
      if (best != null) {
        found.add(
            shortage.of(
                lacking,
                dimensions.name(d),
                dimensions.single(d, job.request().get(d)),
                dimensions.single(d, most),
                best.name()));
      }
    }
    return found;
  }
}
