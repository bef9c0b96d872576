package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes one attempt's log. Output that the disk refuses is counted and the gap is marked. */
final class LogWriter {
  private final DataDirectory data;
  private final AttemptId attempt;
  private @Nullable FileChannel channel;
  private long segment;
  private long position;
  private long end;
  private long unmarkedLoss;
  private String loss = "";

  LogWriter(DataDirectory data, AttemptId attempt) {
    this.data = data;
    this.attempt = attempt;
  }

  /** The cursor after the last frame. */
  long end() {
    return end;
  }

  /** Why the log is incomplete, or empty. */
  String loss() {
    return loss;
  }

  boolean isSegmentFull() {
    return position >= LogFormat.SEGMENT_BYTES;
  }

  /** Whether starting another segment would delete what a reader at the cursor has yet to read. */
  boolean wouldOvertake(long cursor) {
    return nextToGo() >= Math.max(1, LogFormat.segment(cursor));
  }

  void startSegment() {
    closeSegment();
    if (nextToGo() > 0) {
      data.logSegment(attempt, nextToGo()).toFile().delete();
    }
    segment++;
    position = 0;
  }

  void note(String line) {
    int most = LogFormat.MAX_FRAME_BYTES / 4;
    write(LogFormat.ALLOT, notice(line.length() > most ? line.substring(0, most) + "..." : line));
  }

  void write(int source, ByteBuffer bytes) {
    int length = bytes.remaining();
    try {
      markLoss();
      append(source, bytes);
    } catch (IOException e) {
      unmarkedLoss += length;
      loss = "some output could not be written to the log: " + e.getMessage();
    }
  }

  void close() {
    try {
      markLoss();
    } catch (IOException stillFull) {
      // The exit's detail tells of the loss.
    }
    closeSegment();
  }

  private long nextToGo() {
    return segment + 1 - LogFormat.TAIL_SEGMENTS;
  }

  private void markLoss() throws IOException {
    if (unmarkedLoss > 0) {
      append(LogFormat.ALLOT, notice(unmarkedLoss + " bytes are missing here; " + loss));
      unmarkedLoss = 0;
    }
  }

  private void append(int source, ByteBuffer bytes) throws IOException {
    FileChannel file = open();
    int length = bytes.remaining();
    ByteBuffer header = ByteBuffer.allocate(LogFormat.HEADER_BYTES);
    ByteBuffer[] frame = {header.putInt(0, LogFormat.header(source, length)), bytes};
    try {
      while (bytes.hasRemaining()) {
        file.write(frame);
      }
    } catch (IOException e) {
      file.truncate(position);
      throw e;
    }
    position += LogFormat.HEADER_BYTES + length;
    end = LogFormat.cursor(segment, position);
  }

  private FileChannel open() throws IOException {
    if (channel == null) {
      Path tail = data.logTail(attempt);
      if (segment > 0 && !Files.isDirectory(tail)) {
        Files.createDirectory(tail);
      }
      channel = FileChannel.open(data.logSegment(attempt, segment), CREATE, APPEND);
    }
    return channel;
  }

  private void closeSegment() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      loss = "the log may be incomplete: " + e.getMessage();
    }
    channel = null;
  }

  private static ByteBuffer notice(String line) {
    return ByteBuffer.wrap(("allot: " + line + "\n").getBytes(UTF_8));
  }
}
