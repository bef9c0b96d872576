package dev.allot.server.logs;

import dev.allot.api.format.InputException;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a reader has come in a job's logs, written as {@code AFTER(_SEQ.CURSOR)*}.
 *
 * @param after every attempt that started up to this sequence number is read, but for those open
 * @param open the agent's cursor in each attempt that is partly read, by its sequence number
 */
record Position(long after, Map<Long, Long> open) {
  /** How many attempts one stream reads at once. Each may have one chunk in memory. */
  static final int MOST_OPEN = 256;

  private static final Pattern FORM =
      Pattern.compile("[0-9]{1,18}(?:_[0-9]{1,18}\\.[0-9]{1,18}){0," + MOST_OPEN + "}");

  static Position parse(@Nullable String text) {
    if (text == null) {
      return new Position(0, Map.of());
    } else if (!FORM.matcher(text).matches()) {
      throw new InputException("resume", 0, "must be the 'resume' of an earlier line");
    }
    long[] numbers = Stream.of(text.split("[_.]", -1)).mapToLong(Long::parseLong).toArray();
    Map<Long, Long> open = new TreeMap<>();
    for (int i = 1; i < numbers.length; i += 2) {
      open.put(numbers[i], numbers[i + 1]);
    }
    return new Position(numbers[0], open);
  }

  String format() {
    StringBuilder text = new StringBuilder().append(after);
    open.forEach((seq, cursor) -> text.append('_').append(seq).append('.').append(cursor));
    return text.toString();
  }
}
