package dev.allot.core.placement;

import dev.allot.core.cluster.Gpus;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Node;
import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;

/**
 * What placing a task on a node wastes. A resource is stranded in so far as a larger part of it is
 * free than of the CPU or memory needed to use it.
 */
final class Stranding {
  // Each weight is far above the range of the terms after it.
  private static final double PER_STRANDED_GPU = 1e4;
  private static final double PER_BROKEN_GPU = 1e3;
  private static final double PER_FREE_GPU = 1e1;

  private Stranding() {}

  /** Lower is better: fewest GPUs stranded, split or left, then the tightest and most even fit. */
  static double score(Node node, Job job) {
    Amounts request = job.request();
    double cpuBefore = freePart(node, Dimensions.CPU, 0);
    double memoryBefore = freePart(node, Dimensions.MEMORY, 0);
    double cpu = freePart(node, Dimensions.CPU, request.get(Dimensions.CPU));
    double memory = freePart(node, Dimensions.MEMORY, request.get(Dimensions.MEMORY));
    double score = Math.abs(cpu - memory) - Math.abs(cpuBefore - memoryBefore) + (cpu + memory) / 2;

    for (int d = Dimensions.GPU; d < node.capacity().size(); d++) {
      if (node.capacity().get(d) > 0) {
        double left = freePart(node, d, request.get(d));
        double stranded =
            Math.max(0, left - Math.min(cpu, memory))
                - Math.max(0, freePart(node, d, 0) - Math.min(cpuBefore, memoryBefore));
        double gpus = (double) node.capacity().get(d) / 1000;
        score +=
            d == Dimensions.GPU
                ? gpus * (PER_STRANDED_GPU * Math.max(0, stranded) + PER_FREE_GPU * left)
                : stranded + left;
      }
    }
    return Gpus.arePartlyAskedBy(job) && !node.gpus().canShare(job)
        ? score + PER_BROKEN_GPU
        : score;
  }

  private static double freePart(Node node, int dimension, long taken) {
    long capacity = node.capacity().get(dimension);
    return capacity == 0 ? 1 : (double) (node.available().get(dimension) - taken) / capacity;
  }
}
