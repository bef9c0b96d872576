package dev.allot.cli.slurm;

import dev.allot.api.format.Texts;
import dev.allot.core.job.JobSpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The indexes of {@code --array}, which Allot's tasks take in ascending order.
 *
 * @param maxRunning what follows {@code %}, or 0
 */
record JobArray(List<Run> runs, int maxRunning) {
  /** Slurm's own highest index. */
  private static final int MAX_INDEX = 4_000_000;

  private static final int MAX_RUNS = 5000;
  private static final Pattern RANGE =
      Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::(\\d{1,9}))?)?");

  /** Evenly spaced indexes. */
  record Run(int first, int step, int length) {
    int last() {
      return first + step * (length - 1);
    }
  }

  static JobArray ofCount(int count) {
    return new JobArray(List.of(new Run(0, 1, count)), 0);
  }

  static JobArray parse(String text) {
    String[] parts = text.split("%", 2);
    BitSet indexes = new BitSet();
    long named = 0;
    for (String item : parts[0].replaceFirst("^\\[(.*)]$", "$1").split(",", -1)) {
      Matcher range = RANGE.matcher(item);
      if (!range.matches()) {
        throw new IllegalArgumentException(
            Texts.quote(item) + " is not an index or a range; write it like 0,6,16-32:4%2");
      }
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
      if (last < first || step == 0 || last > MAX_INDEX) {
        throw new IllegalArgumentException(
            Texts.quote(item) + " must rise, by a step of 1 or more, to at most " + MAX_INDEX);
      }
      named += (last - first) / step + 1;
      if (named > JobSpec.MAX_COUNT) {
        throw new IllegalArgumentException("names more than " + JobSpec.MAX_COUNT + " tasks");
      }
      for (int index = first; index <= last; index += step) {
        indexes.set(index);
      }
    }
    return new JobArray(runs(indexes), parts.length == 1 ? 0 : Notation.count(parts[1]));
  }

  int count() {
    return runs.stream().mapToInt(Run::length).sum();
  }

  private static List<Run> runs(BitSet set) {
    int[] indexes = set.stream().toArray();
    List<Run> runs = new ArrayList<>();
    for (int start = 0, end; start < indexes.length; start = end) {
      int step = start + 1 < indexes.length ? indexes[start + 1] - indexes[start] : 1;
      end = start + 1;
      while (end < indexes.length && indexes[end] - indexes[end - 1] == step) {
        end++;
      }
      runs.add(new Run(indexes[start], step, end - start));
    }
    if (runs.size() > MAX_RUNS) {
      throw new IllegalArgumentException("has more than " + MAX_RUNS + " separate ranges");
    }
    return List.copyOf(runs);
  }
}
