package dev.allot.bench.traces;

import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.sim.trace.Ask;
import dev.allot.sim.trace.Machines;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;

/**
 * The experiment of Weng et al., "Beware of Fragmentation": pods are offered one at a time, in a
 * random order, until they ask for 130% of the GPUs. None ends, and one that does not fit is
 * dropped.
 */
final class GpuFill {
  private static final int DEMAND_PERCENT = 130;

  private GpuFill() {}

  /** The mean percentage allocated over the steps at which demand rounds to its last value. */
  static double allocated(List<NodeSpec> nodes, List<Ask> pods, long seed) {
    Random random = new Random(seed);
    long capacity = nodes.stream().mapToLong(node -> node.resources().get(Resources.GPU)).sum();
    List<Ask> arrivals = arrivals(pods, capacity * DEMAND_PERCENT / 100, random);
    List<NodeSpec> shuffled = new ArrayList<>(nodes);
    Collections.shuffle(shuffled, random);
    Scheduler scheduler = new Scheduler();
    shuffled.forEach(node -> scheduler.joinNode(0, node));
    Machines machines = Machines.of(nodes);
    long arrived = 0;
    long allocated = 0;
    DoubleStream.Builder atTheEnd = DoubleStream.builder();
    for (Ask pod : arrivals) {
      long job = scheduler.submit(0, machines.job("pod", pod).build()).job();
      scheduler.schedule(0);
      arrived += gpu(pod);
      if (scheduler.drainEvents().stream().anyMatch(Event.Started.class::isInstance)) {
        allocated += gpu(pod);
      } else {
        scheduler.cancel(0, job);
      }
      if (Math.round(100.0 * arrived / capacity) == DEMAND_PERCENT) {
        atTheEnd.add(100.0 * allocated / capacity);
      }
    }
    return atTheEnd.build().average().orElseThrow();
  }

  /** The list, shuffled, and then random draws from it up to the first that would be too many. */
  private static List<Ask> arrivals(List<Ask> pods, long demand, Random random) {
    List<Ask> arrivals = new ArrayList<>(pods);
    Collections.shuffle(arrivals, random);
    long asked = pods.stream().mapToLong(GpuFill::gpu).sum();
    while (true) {
      Ask pod = pods.get(random.nextInt(pods.size()));
      asked += gpu(pod);
      if (asked > demand) {
        return arrivals;
      }
      arrivals.add(pod);
    }
  }

  private static long gpu(Ask pod) {
    return pod.total().get(Resources.GPU);
  }
}
