package dev.allot.api.wire;

import dev.allot.api.isolation.Usage;
import dev.allot.core.resource.Resources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The CPU and memory that an attempt really used. Memory leaves out the cache of files.
 *
 * @param now null once it has ended
 * @param mean of CPU only, since its start
 */
public record MeasuredUse(@Nullable Resources now, Resources mean, Resources peak) {
  public static MeasuredUse of(Usage usage, boolean ended) {
    return new MeasuredUse(
        ended ? null : amounts(usage.cpu(), usage.memory()),
        amounts(usage.meanCpu(), 0),
        amounts(usage.peakCpu(), usage.peakMemory()));
  }

  private static Resources amounts(long cpu, long memory) {
    return new Resources(Map.of(Resources.CPU, cpu, Resources.MEMORY, memory));
  }
}
