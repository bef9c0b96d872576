package dev.allot.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.agent.LogPiece;
import dev.allot.api.wire.Output;
import dev.allot.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Copies tasks' standard output and standard error to ours. One task's is copied byte for byte;
 * that of several goes by whole lines, so that they do not run into each other.
 */
final class OutputPrinter implements Consumer<Output>, AutoCloseable {
  private static final int LONGEST_HELD_LINE = 1 << 20;

  private record Stream(int task, int attempt, boolean out) {}

  private final boolean byLine;
  private final boolean label;
  private final Map<Stream, ByteArrayOutputStream> unfinished = new LinkedHashMap<>();

  OutputPrinter(boolean severalTasks, boolean label) {
    this.byLine = severalTasks || label;
    this.label = label;
  }

  @Override
  public void accept(Output output) {
    for (LogPiece piece : output.pieces()) {
      Stream stream =
          new Stream(output.task(), output.attempt(), piece.source() == LogPiece.Source.STDOUT);
      write(stream, byLine ? wholeLines(stream, piece.bytes()) : piece.bytes());
    }
  }

  /** Ends each line that its task did not. */
  @Override
  public void close() {
    unfinished.forEach(
        (stream, line) -> {
          line.write('\n');
          write(stream, line.toByteArray());
        });
  }

  private byte[] wholeLines(Stream stream, byte[] bytes) {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    for (int start = 0, end = 0; start < bytes.length; start = end) {
      while (end < bytes.length && bytes[end++] != '\n') {}
      ByteArrayOutputStream line = unfinished.computeIfAbsent(stream, this::newLine);
      line.write(bytes, start, end - start);
      if (bytes[end - 1] == '\n' || line.size() >= LONGEST_HELD_LINE) {
        whole.writeBytes(line.toByteArray());
        unfinished.remove(stream);
      }
    }
    return whole.toByteArray();
  }

  private ByteArrayOutputStream newLine(Stream stream) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    if (label) {
      line.writeBytes((stream.task() + ": ").getBytes(UTF_8));
    }
    return line;
  }

  private static void write(Stream stream, byte[] bytes) {
    if (stream.out()) {
      Terminal.writeOut(bytes);
    } else {
      Terminal.writeErr(bytes);
    }
  }
}
