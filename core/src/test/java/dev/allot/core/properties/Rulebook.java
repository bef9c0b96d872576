package dev.allot.core.properties;

import dev.allot.core.Millis;
import dev.allot.core.event.Reason;
import dev.allot.core.job.Tier;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.properties.Model.Run;
import dev.allot.core.properties.Model.Work;
import dev.allot.core.quota.PreemptionSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The manual's rules on who may take whose place, written out again for one claimant at one moment.
 */
final class Rulebook {
  private final Model model;
  private final Work claimant;
  private final int task;
  private final String queue;
  private final PreemptionSettings settings;
  private final Map<String, Map<String, Double>> shares = new HashMap<>();

  Rulebook(Model model, Work claimant, int task) {
    this.model = model;
    this.claimant = claimant;
    this.task = task;
    this.queue = claimant.spec.queue();
    this.settings = model.tree.settings(queue);
  }

  boolean isBorrowing() {
    return ModelTree.levels(queue).stream().noneMatch(this::coversClaimant);
  }

  boolean hasBudget() {
    return settings.enabled()
        && claimant.wins.getOrDefault(task, 0) < 10
        && !(isBorrowing() && claimant.borrowingWins.getOrDefault(task, 0) >= 2);
  }

  boolean triesOwnQueueFirst() {
    return ModelTree.levels(queue).stream()
        .noneMatch(
            level ->
                covers(
                    level,
                    claimant,
                    resource -> use(level, resource, Set.of(), null) + asked(resource)));
  }

  /**
   * The reason for which a victim may go, or null.
   *
   * @param surelyStarved whether a fair-share claim must be beyond doubt; if not, one that may have
   *     begun earlier is allowed
   */
  Reason reason(List<Run> victim, Set<Run> gone, boolean surelyStarved) {
    Work job = victim.getFirst().job;
    String theirs = job.spec.queue();
    long waited = model.now - claimant.readySince.get(task);
    if (job.isRevocable()
        || model.now - victim.getFirst().startedAt < model.tree.settings(theirs).minRuntime()
        || victim.stream().anyMatch(run -> model.unreachable.contains(run.node))) {
      return null;
    } else if (theirs.equals(queue)) {
      return waited >= settings.priorityTimeout()
              && job.spec.rank().compareTo(claimant.spec.rank()) < 0
          ? Reason.PRIORITY
          : null;
    }
    List<String> theirSide = ModelTree.side(theirs, queue);
    List<String> ourSide = ModelTree.side(queue, theirs);
    if (job.spec.tier() == Tier.PRODUCTION
        || !model.tree.settings(theirs).preemptible()
        || theirSide.stream()
            .anyMatch(level -> covers(level, job, resource -> use(level, resource, gone, job)))) {
      return null;
    } else if (claimant.spec.tier() == Tier.PRODUCTION && waited >= settings.priorityTimeout()) {
      return Reason.TIER;
    } else if (waited >= settings.guaranteeTimeout()
        && ourSide.stream().anyMatch(this::coversClaimant)) {
      return Reason.GUARANTEE;
    }
    return mayClaimShare(ourSide.getFirst(), surelyStarved) && isSurplus(victim, theirSide, gone)
        ? Reason.FAIR_SHARE
        : null;
  }

  /** Whether so many tasks would fit anywhere, within every limit, with some attempts gone. */
  boolean fits(int tasks, Set<Run> gone) {
    Map<String, List<String>> byDomain = new HashMap<>();
    int members = tasks * claimant.width();
    for (NodeSpec node : model.nodes.values()) {
      String domain = claimant.spec.same() == null ? "" : node.labels().get(claimant.spec.same());
      if (domain != null && model.admits(node, claimant)) {
        List<String> placed = byDomain.computeIfAbsent(domain, _ -> new ArrayList<>());
        for (long slots = Math.min(members, slots(node, gone)); slots > 0; slots--) {
          placed.add(node.name());
          if (!model.keepsSpread(claimant, node.name(), placed)) {
            placed.removeLast();
          }
        }
      }
    }
    return byDomain.values().stream().anyMatch(placed -> placed.size() >= members)
        && isWithinLimits(tasks, gone);
  }

  long slots(NodeSpec node, Set<Run> gone) {
    long slots = claimant.spec.volumes().isEmpty() ? Integer.MAX_VALUE : pinnedTo(node);
    for (String resource : claimant.spec.resources().names()) {
      long staying =
          model.sumOfRuns(resource, run -> run.node.equals(node.name()) && stays(run, gone));
      slots =
          Math.min(
              slots,
              Math.max(
                      0,
                      node.resources().get(resource)
                          - staying
                          - model.heldOn(node.name(), resource))
                  / claimant.asks(resource));
    }
    long gpu = claimant.asks("gpu");
    long parts = 0;
    for (List<Work> device :
        gpu == 0
            ? List.<List<Work>>of()
            : model.devices(node.name(), run -> stays(run, gone), true)) {
      boolean mayShare =
          device.stream().allMatch(job -> job.spec.user().equals(claimant.spec.user()));
      parts += mayShare ? Math.max(0, 1000 - Model.partsUsed(device)) / Math.min(1000, gpu) : 0;
    }
    return gpu == 0 ? slots : Math.min(slots, parts / Math.ceilDiv(gpu, 1000));
  }

  private long pinnedTo(NodeSpec node) {
    if (claimant.spec.gang()) {
      return IntStream.range(0, claimant.width())
          .filter(member -> model.hasVolumes(node.name(), claimant, member))
          .count();
    }
    return model.hasVolumes(node.name(), claimant, task) ? Integer.MAX_VALUE : 0;
  }

  boolean isWithinLimits(int tasks, Set<Run> gone) {
    for (String level : ModelTree.levels(queue)) {
      for (String resource : claimant.spec.resources().names()) {
        long stuck =
            model.sumOfRuns(
                resource, run -> run.stuck && ModelTree.isWithin(run.job.spec.queue(), level));
        if (use(level, resource, gone, null) + stuck + tasks * asked(resource)
            > model.tree.limit(level, resource)) {
          return false;
        }
      }
    }
    return true;
  }

  boolean covers(String level, Work job, ToLongFunction<String> useWithTask) {
    boolean any = false;
    for (String resource : job.spec.resources().names()) {
      long guarantee = model.tree.guarantee(level, resource);
      if (guarantee > 0
          ? useWithTask.applyAsLong(resource) > guarantee
          : resource.equals("gpu") && model.tree.guarantee(ModelTree.ROOT, resource) > 0) {
        return false;
      }
      any |= guarantee > 0;
    }
    return any;
  }

  /** Leaves out the ranks below {@code seenBy} in its own queue, if it is given. */
  long use(String level, String resource, Set<Run> gone, Work seenBy) {
    Predicate<Work> counts =
        job ->
            ModelTree.isWithin(job.spec.queue(), level)
                && !(seenBy != null
                    && job.spec.queue().equals(seenBy.spec.queue())
                    && job.spec.rank().compareTo(seenBy.spec.rank()) < 0);
    return model.sumOfRuns(
            resource, run -> !run.stopping && !gone.contains(run) && counts.test(run.job))
        + model.sumOfHolds(resource, counts);
  }

  private static boolean stays(Run run, Set<Run> gone) {
    return run.stuck || (!run.stopping && !gone.contains(run));
  }

  private boolean coversClaimant(String level) {
    return covers(
        level, claimant, resource -> use(level, resource, Set.of(), claimant) + asked(resource));
  }

  private boolean mayClaimShare(String top, boolean surelyStarved) {
    boolean within =
        claimant.spec.resources().names().stream()
            .allMatch(
                resource ->
                    use(top, resource, Set.of(), null) + asked(resource) <= share(top, resource));
    boolean under =
        settings.fairShareTimeout() == 0
            && Model.RESOURCES.stream()
                .allMatch(
                    resource ->
                        share(top, resource) == 0
                            || use(top, resource, Set.of(), null)
                                < settings.fairShareThreshold() * share(top, resource));
    return within && settings.fairShareTimeout() != Millis.NEVER && (under || !surelyStarved);
  }

  private boolean isSurplus(List<Run> victim, List<String> side, Set<Run> gone) {
    Work job = victim.getFirst().job;
    return job.spec.resources().names().stream()
        .anyMatch(
            resource ->
                side.stream()
                        .allMatch(
                            level -> use(level, resource, gone, null) > share(level, resource))
                    && use(side.getFirst(), resource, gone, null)
                            - job.asks(resource) * victim.size()
                        >= share(side.getFirst(), resource));
  }

  private double share(String level, String resource) {
    return shares.computeIfAbsent(resource, model::fairShares).get(level);
  }

  private long asked(String resource) {
    return claimant.asks(resource) * claimant.width();
  }
}
