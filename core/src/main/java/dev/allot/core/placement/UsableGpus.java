package dev.allot.core.placement;

import dev.allot.core.cluster.GpuDemand;
import dev.allot.core.cluster.Gpus;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;

/**
 * How much of a node's free GPU the kinds of task in demand could still use. What one kind can use
 * is judged twice, and the two are added: all that its next task could choose from, and as much of
 * that as the free CPU and memory would feed. The first keeps devices from being cut into useless
 * remainders, and the second keeps them from being left without CPU or memory.
 *
 * <p>The first is the measure of Weng et al., "Beware of Fragmentation", USENIX ATC 2023.
 */
final class UsableGpus {
  /** Fewer jobs than this say little about the next ones. */
  private static final int FEWEST_JOBS = 32;

  private UsableGpus() {}

  static boolean canBeJudged(GpuDemand demand) {
    return demand.jobs() >= FEWEST_JOBS;
  }

  /** What placing a task that fits takes from each kind, times the jobs of that kind. */
  static long lostBy(Job job, Node node, GpuDemand demand) {
    if (node.available().get(Dimensions.GPU) == 0) {
      return 0;
    }
    int[] before = node.gpus().freeParts();
    int[] after = node.gpus().freePartsAfter(job);
    long cpu = node.available().get(Dimensions.CPU);
    long memory = node.available().get(Dimensions.MEMORY);
    long cpuAfter = cpu - job.request().get(Dimensions.CPU);
    long memoryAfter = memory - job.request().get(Dimensions.MEMORY);
    long lost = 0;
    for (GpuDemand.Kind kind : demand.commonest()) {
      Amounts request = kind.example().request();
      long usable = usable(request, before, cpu, memory);
      if (usable > 0 && Misfit.unmetLabel(kind.example(), node) == null) {
        lost += kind.jobs() * (usable - usable(request, after, cpuAfter, memoryAfter));
      }
    }
    return lost;
  }

  /** {@code freeParts} rise. */
  private static long usable(Amounts request, int[] freeParts, long cpu, long memory) {
    long gpu = request.get(Dimensions.GPU);
    long part = Math.min(gpu, Gpus.WHOLE);
    long open = 0;
    for (int i = freeParts.length - 1; i >= 0 && freeParts[i] >= part; i--) {
      open += freeParts[i];
    }
    if (open < gpu) {
      return 0;
    }
    double fed =
        Math.min(
            tasksIn(cpu, request.get(Dimensions.CPU)),
            tasksIn(memory, request.get(Dimensions.MEMORY)));
    return fed < 1 ? 0 : open + (long) Math.min((double) open, fed * (double) gpu);
  }

  private static double tasksIn(long free, long each) {
    return each == 0 ? Double.POSITIVE_INFINITY : (double) free / each;
  }
}
