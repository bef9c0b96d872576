package dev.allot.api.metrics;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Mesos's {@code system/} keys, for the machine that this process runs on. */
final class SystemKeys {
  private static final List<String> LOADS =
      List.of("system/load_1min", "system/load_5min", "system/load_15min");

  private SystemKeys() {}

  static void addTo(MesosSnapshot snapshot) {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    snapshot.put("system/cpus_total", system.getAvailableProcessors());
    snapshot.put("system/mem_total_bytes", system.getTotalMemorySize());
    snapshot.put("system/mem_free_bytes", system.getFreeMemorySize());
    try {
      String[] loads = Files.readString(Path.of("/proc/loadavg")).split(" ", -1);
      for (int i = 0; i < LOADS.size(); i++) {
        snapshot.put(LOADS.get(i), Double.parseDouble(loads[i]));
      }
    } catch (IOException notLinux) {
      // Collectors tolerate a missing key.
    }
  }
}
