package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.isolation.Usage;
import dev.allot.api.service.HealthCheck;
import dev.allot.api.service.Serving;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.Outcome;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a frame for the journal or the socket: its length, a tag, and the fields in order. */
final class Encoder {
  static final int NO_CODE = -1;

  private ByteBuffer bytes = ByteBuffer.allocate(128);

  Encoder(char tag) {
    bytes.putInt(0).put((byte) tag);
  }

  /** Returns the buffer, or a larger copy, with room for so many more bytes. */
  static ByteBuffer withRoom(ByteBuffer buffer, int more) {
    return buffer.remaining() >= more
        ? buffer
        : ByteBuffer.allocate(2 * buffer.position() + more).put(buffer.flip());
  }

  Encoder number(long value) {
    bytes = withRoom(bytes, Long.BYTES).putLong(value);
    return this;
  }

  Encoder flag(boolean value) {
    return number(value ? 1 : 0);
  }

  Encoder real(double value) {
    return number(Double.doubleToLongBits(value));
  }

  Encoder integers(List<Integer> values) {
    number(values.size());
    for (int value : values) {
      number(value);
    }
    return this;
  }

  Encoder text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  Encoder bytes(byte[] run) {
    bytes = withRoom(bytes, Integer.BYTES + run.length).putInt(run.length).put(run);
    return this;
  }

  Encoder texts(List<String> texts) {
    number(texts.size());
    for (String text : texts) {
      text(text);
    }
    return this;
  }

  Encoder amounts(Map<String, Long> amounts) {
    number(amounts.size());
    amounts.forEach((name, amount) -> text(name).number(amount));
    return this;
  }

  Encoder ports(Map<String, Integer> ports) {
    number(ports.size());
    ports.forEach((name, port) -> text(name).number(port));
    return this;
  }

  Encoder serving(Serving serving) {
    HealthCheck check = serving.health();
    texts(serving.ports()).flag(check != null);
    if (check != null) {
      text(check.kind().name()).text(check.port()).text(check.path()).texts(check.command());
      number(check.intervalMillis()).number(check.timeoutMillis());
      number(check.failures()).number(check.startupMillis());
    }
    return this;
  }

  Encoder outcomes(Map<Outcome, Long> counts) {
    Map<String, Long> byName = new HashMap<>();
    counts.forEach((outcome, count) -> byName.put(outcome.name(), count));
    return amounts(byName);
  }

  Encoder attempt(AttemptId attempt) {
    return number(attempt.job()).number(attempt.task()).number(attempt.attempt());
  }

  Encoder exit(Exit exit) {
    number(Objects.requireNonNullElse(exit.code(), NO_CODE));
    flag(exit.afterSignal()).number(exit.endedAt()).text(exit.detail());
    return exit.eviction() == null ? flag(false) : flag(true).text(exit.eviction());
  }

  Encoder usage(@Nullable Usage usage) {
    if (usage == null) {
      return flag(false);
    }
    flag(true).number(usage.cpu()).number(usage.meanCpu()).number(usage.peakCpu());
    return number(usage.memory()).number(usage.peakMemory());
  }

  Encoder membership(Membership membership) {
    text(membership.identity()).text(membership.secret());
    return text(membership.cluster()).number(membership.epoch());
  }

  ByteBuffer frame() {
    return bytes.putInt(0, bytes.position() - Integer.BYTES).flip();
  }
}
