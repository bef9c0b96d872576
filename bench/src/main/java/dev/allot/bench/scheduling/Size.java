package dev.allot.bench.scheduling;

import dev.allot.core.resource.Resources;
import java.util.Map;

/** What a task asks for, or a node has. */
public record Size(int cores, int gibibytes) {
  public static final Size NODE = new Size(64, 256);

  public Resources resources() {
    return new Resources(
        Map.of(Resources.CPU, 1000L * cores, Resources.MEMORY, (long) gibibytes << 30));
  }

  /** Its dominant share of a node, counted in cores. */
  double dominantCores() {
    return Math.max(cores, (double) gibibytes * NODE.cores / NODE.gibibytes);
  }

  /** How many tasks of this size fit in the room. */
  int timesIn(Size room) {
    return Math.min(room.cores / cores, room.gibibytes / gibibytes);
  }

  Size plus(Size other) {
    return new Size(cores + other.cores, gibibytes + other.gibibytes);
  }

  Size minus(Size other) {
    return new Size(cores - other.cores, gibibytes - other.gibibytes);
  }
}
