package dev.allot.core.job;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Task numbers, {@code to} excluded. */
public record TaskRange(int from, int to) {
  public static List<TaskRange> of(BitSet tasks) {
    List<TaskRange> ranges = new ArrayList<>();
    for (int from = tasks.nextSetBit(0);
        from >= 0;
        from = tasks.nextSetBit(ranges.getLast().to())) {
      ranges.add(new TaskRange(from, tasks.nextClearBit(from)));
    }
    return ranges;
  }
}
