package dev.allot.agent.supervisor;

import static dev.allot.agent.linux.KernelFile.field;
import static dev.allot.agent.linux.KernelFile.read;

import dev.allot.agent.linux.KernelFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole machine at one moment, against the thresholds.
 *
 * @param available bytes that can be had without swapping
 * @param reserve how many of them must stay
 * @param overload a sentence if the load average is too high
 */
record Host(long available, long reserve, @Nullable String overload) {
  private static final long LARGEST_RESERVE = 2L << 30;

  static Host measure(Thresholds thresholds) {
    String memory = read("/proc/meminfo");
    long reserve =
        thresholds.freeMemory() == Thresholds.BY_MACHINE
            ? Math.min(Corrections.headroom(1024 * field(memory, "MemTotal:")), LARGEST_RESERVE)
            : thresholds.freeMemory();
    return new Host(1024 * field(memory, "MemAvailable:"), reserve, overload(thresholds));
  }

  private static @Nullable String overload(Thresholds thresholds) {
    if (Math.min(thresholds.load5(), thresholds.load15()) == Thresholds.OFF) {
      return null;
    }
    List<String> loads = KernelFile.words(read("/proc/loadavg"));
    if (loads.size() < 3) {
      return null;
    }
    String over5 = overload(5, loads.get(1), thresholds.load5());
    return over5 != null ? over5 : overload(15, loads.get(2), thresholds.load15());
  }

  private static @Nullable String overload(int minutes, String load, double threshold) {
    return Double.parseDouble(load) > threshold
        ? "the %d-minute load average was %s, above the threshold of %s"
            .formatted(minutes, load, threshold)
        : null;
  }
}
