package dev.allot.agent;

import com.sun.management.OperatingSystemMXBean;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** What this machine is called and has, as the defaults for its node. */
public final class Machine {
  private Machine() {}

  /** The host name, without a look-up that could be slow or fail. */
  public static String name() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the host name", e);
    }
  }

  /** The processors and memory that this process may use, within any limits of its container. */
  public static Resources resources() {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long wholeMebibytes = system.getTotalMemorySize() >> 20 << 20;
    return new Resources(
        Map.of(
            Resources.CPU,
            1000L * system.getAvailableProcessors(),
            Resources.MEMORY,
            wholeMebibytes));
  }
}
