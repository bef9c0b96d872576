package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.linux.EventLoop;
import dev.allot.api.terminal.Pty;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.api.terminal.TerminalState;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes reads and writes of a command's streams safe to repeat. The last piece of output is kept
 * until the next is asked for, and input is counted. It holds at most one read and one write.
 */
final class Terminal {
  private static final byte[] NOTHING = new byte[0];

  private record Held(Consumer<TerminalState> reply, EventLoop.Timer timeout) {}

  private final EventLoop loop;
  private final int attempt;
  private final Streams streams;
  private long piece;
  private Streams.@Nullable Collected offered;
  private @Nullable Integer offeredCode;
  private long taken;
  private @Nullable Integer code;
  private @Nullable Held reader;
  private @Nullable Held writer;

  Terminal(EventLoop loop, int attempt, @Nullable Pty pty) {
    this.loop = loop;
    this.attempt = attempt;
    streams = new Streams(loop, pty, this::settle);
  }

  Streams streams() {
    return streams;
  }

  boolean hasEnded() {
    return code != null;
  }

  /** Its state without any output. */
  TerminalState state() {
    return new TerminalState(attempt, taken, piece, NOTHING, NOTHING, null);
  }

  void read(long wanted, Consumer<TerminalState> reply) {
    answerReader();
    if (wanted > piece && offered != null) {
      piece++;
      offered = null;
    }
    reader = new Held(reply, loop.after(TerminalCall.WAIT_MILLIS, this::answerReader));
    settle();
  }

  void write(TerminalCall.Write write, Consumer<TerminalState> reply) {
    byte[] bytes = write.bytes();
    long known = taken - write.offset();
    if (known >= 0 && known < bytes.length && streams.wantsInput() && !streams.hasInputEnded()) {
      streams.write(ByteBuffer.wrap(bytes).position((int) known));
      taken += bytes.length - known;
    }
    if (write.end() && write.offset() + bytes.length == taken) {
      streams.endInput();
    }
    if (bytes.length == 0) {
      reply.accept(state());
    } else {
      answerWriter();
      writer = new Held(reply, loop.after(TerminalCall.WAIT_MILLIS, this::answerWriter));
      settle();
    }
  }

  /** For a command that could not be started. */
  void fail(int exitCode, String why) {
    streams.addError(("allot: " + why + (streams.isPty() ? "\r\n" : "\n")).getBytes(UTF_8));
    end(exitCode);
  }

  void end(int exitCode) {
    streams.close();
    code = exitCode;
    settle();
  }

  /** Answers what is held, and lets go of the command's streams. */
  void close() {
    streams.close();
    answerReader();
    answerWriter();
  }

  private void settle() {
    if (hasNews()) {
      answerReader();
    }
    if (streams.wantsInput()) {
      answerWriter();
    }
  }

  private boolean hasNews() {
    return offered != null || streams.hasOutput() || code != null;
  }

  private void answerReader() {
    Held held = reader;
    if (held == null) {
      return;
    }
    reader = null;
    held.timeout().cancel();
    if (offered == null && hasNews()) {
      offered = streams.collect();
      offeredCode = code;
    }
    held.reply()
        .accept(
            offered == null
                ? state()
                : new TerminalState(
                    attempt, taken, piece + 1, offered.stdout(), offered.stderr(), offeredCode));
  }

  private void answerWriter() {
    Held held = writer;
    if (held != null) {
      writer = null;
      held.timeout().cancel();
      held.reply().accept(state());
    }
  }
}
