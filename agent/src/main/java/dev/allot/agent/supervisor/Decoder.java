package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.isolation.Usage;
import dev.allot.api.service.HealthCheck;
import dev.allot.api.service.Serving;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.Outcome;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a frame in the order in which an {@link Encoder} was given them. */
final class Decoder {
  private final ByteBuffer bytes;

  private Decoder(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  /** Takes the next frame out of the input, if all of it is there. */
  static @Nullable Decoder take(ByteBuffer input) {
    int length = input.remaining() < Integer.BYTES ? 0 : input.getInt(input.position());
    if (length <= 0 || length > input.remaining() - Integer.BYTES) {
      return null;
    }
    int start = input.position() + Integer.BYTES;
    input.position(start + length);
    return new Decoder(input.slice(start, length));
  }

  char tag() {
    return (char) bytes.get();
  }

  long number() {
    return bytes.getLong();
  }

  int integer() {
    return Math.toIntExact(number());
  }

  double real() {
    return Double.longBitsToDouble(number());
  }

  List<Integer> integers() {
    List<Integer> values = new ArrayList<>();
    for (long left = number(); left > 0; left--) {
      values.add(integer());
    }
    return values;
  }

  boolean flag() {
    return number() != 0;
  }

  String text() {
    return new String(bytes(), UTF_8);
  }

  byte[] bytes() {
    byte[] run = new byte[bytes.getInt()];
    bytes.get(run);
    return run;
  }

  List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (long left = number(); left > 0; left--) {
      texts.add(text());
    }
    return texts;
  }

  Map<String, Long> amounts() {
    Map<String, Long> amounts = new HashMap<>();
    for (long left = number(); left > 0; left--) {
      amounts.put(text(), number());
    }
    return amounts;
  }

  Map<String, Integer> ports() {
    Map<String, Integer> ports = new HashMap<>();
    amounts().forEach((name, port) -> ports.put(name, Math.toIntExact(port)));
    return ports;
  }

  Serving serving() {
    return new Serving(
        texts(),
        flag()
            ? new HealthCheck(
                HealthCheck.Kind.valueOf(text()),
                text(),
                text(),
                texts(),
                number(),
                number(),
                integer(),
                number())
            : null);
  }

  Map<Outcome, Long> outcomes() {
    Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
    amounts().forEach((name, count) -> counts.put(Outcome.valueOf(name), count));
    return counts;
  }

  AttemptId attempt() {
    return new AttemptId(number(), integer(), integer());
  }

  Exit exit() {
    int code = integer();
    return new Exit(
        code == Encoder.NO_CODE ? null : code, flag(), number(), text(), flag() ? text() : null);
  }

  @Nullable Usage usage() {
    return flag() ? new Usage(number(), number(), number(), number(), number()) : null;
  }

  Membership membership() {
    return new Membership(text(), text(), text(), number());
  }
}
