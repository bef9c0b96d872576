package dev.allot.bench.live;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The time of all processors together, as /proc/stat counts it. Stolen time is in neither part. */
record MachineTime(long busyMillis, long idleMillis) {
  private static final int MILLIS_PER_TICK = 10;

  static MachineTime sinceBoot() throws IOException {
    long[] millis =
        Pattern.compile(" +")
            .splitAsStream(Files.readAllLines(Path.of("/proc/stat")).getFirst())
            .skip(1)
            .mapToLong(ticks -> MILLIS_PER_TICK * Long.parseLong(ticks))
            .toArray();
    // In order: user, nice, system, idle, iowait, irq and softirq.
    return new MachineTime(
        millis[0] + millis[1] + millis[2] + millis[5] + millis[6], millis[3] + millis[4]);
  }

  MachineTime untilNow() throws IOException {
    MachineTime now = sinceBoot();
    return new MachineTime(now.busyMillis - busyMillis, now.idleMillis - idleMillis);
  }

  double busyPercent() {
    return 100.0 * (double) busyMillis / (double) (busyMillis + idleMillis);
  }
}
