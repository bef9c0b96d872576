package dev.allot.agent.cgroup;

import java.util.List;

/**
 * What a cgroup is held to.
 *
 * @param cpu thousandths of a processor, which set its weight and are no cap
 * @param memory bytes, or 0 for no limit
 * @param processes threads count too
 * @param deniedGpus minor numbers of NVIDIA's devices
 */
public record Limits(long cpu, long memory, long processes, List<Integer> deniedGpus) {
  static final int NVIDIA_MAJOR = 195;
}
