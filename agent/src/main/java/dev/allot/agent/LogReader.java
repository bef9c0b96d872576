package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.LogFormat;
import dev.allot.agent.supervisor.Report;
import dev.allot.api.agent.LogPiece;
import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToServer.LogChunk;
import dev.allot.api.agent.ToServer.LogState;
import dev.allot.core.job.AttemptId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads logs as {@link LogFormat} lays them out, while the supervisor may be writing them. */
final class LogReader {
  private static final byte[] GAP =
      "\nallot: output is left out here, because a log keeps only its start and its end\n"
          .getBytes(UTF_8);

  /** Keeps a chunk small once encoded, also when the sources alternate byte by byte. */
  private static final int MOST_PIECES = 4096;

  private static final long NONE = Long.MAX_VALUE;

  private final DataDirectory data;

  LogReader(DataDirectory data) {
    this.data = data;
  }

  LogChunk read(Report.LogReady ready) {
    AttemptId attempt = ready.attempt();
    long cursor = ready.cursor();
    long segment = LogFormat.segment(cursor);
    // Looked for first: a segment that has a successor is complete.
    long successor = successor(attempt, segment);
    List<LogPiece> pieces = new ArrayList<>();
    boolean missing = false;
    boolean more = false;
    try (var file = new RandomAccessFile(data.logSegment(attempt, segment).toFile(), "r")) {
      int start = LogFormat.position(cursor);
      long available = file.length() - start;
      byte[] bytes = new byte[Math.clamp(available, 0, Protocol.MAX_LOG_CHUNK_BYTES)];
      file.seek(start);
      int taken = parse(bytes, Math.max(0, file.read(bytes)), pieces);
      cursor += taken;
      more = taken > 0 && taken < available;
    } catch (IOException deleted) {
      missing = true;
      // It may have gone since the last look.
      successor = successor(attempt, segment);
    }
    if (!more && successor != NONE) {
      if (missing || successor > segment + 1) {
        pieces.add(new LogPiece(LogPiece.Source.ALLOT, GAP));
      }
      cursor = LogFormat.cursor(successor, 0);
      more = true;
    }
    LogState atEnd = missing ? LogState.GONE : LogState.ENDED;
    LogState state = more ? LogState.MORE : ready.growing() ? LogState.CAUGHT_UP : atEnd;
    return new LogChunk(ready.request(), pieces, cursor, state);
  }

  private long successor(AttemptId attempt, long segment) {
    long next = NONE;
    String[] names = data.logTail(attempt).toFile().list();
    for (String name : Objects.requireNonNullElse(names, new String[0])) {
      long number = name.matches("\\d{1,12}") ? Long.parseLong(name) : 0;
      next = number > segment ? Math.min(next, number) : next;
    }
    return next;
  }

  /** Adds the whole frames, joining neighbours of one source, and returns the bytes they took. */
  private static int parse(byte[] read, int count, List<LogPiece> pieces) {
    ByteBuffer bytes = ByteBuffer.wrap(read, 0, count);
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    int runSource = 0;
    while (bytes.remaining() >= LogFormat.HEADER_BYTES && pieces.size() < MOST_PIECES) {
      int header = bytes.getInt(bytes.position());
      int start = bytes.position() + LogFormat.HEADER_BYTES;
      int source = LogFormat.source(header);
      int length = LogFormat.length(header);
      if (source < LogFormat.STDOUT || source > LogFormat.ALLOT || length > bytes.limit() - start) {
        break;
      }
      if (source != runSource) {
        addRun(runSource, run, pieces);
        runSource = source;
      }
      run.write(read, start, length);
      bytes.position(start + length);
    }
    addRun(runSource, run, pieces);
    return bytes.position();
  }

  private static void addRun(int source, ByteArrayOutputStream run, List<LogPiece> pieces) {
    if (run.size() > 0) {
      LogPiece.Source named =
          switch (source) {
            case LogFormat.STDOUT -> LogPiece.Source.STDOUT;
            case LogFormat.STDERR -> LogPiece.Source.STDERR;
            default -> LogPiece.Source.ALLOT;
          };
      pieces.add(new LogPiece(named, run.toByteArray()));
      run.reset();
    }
  }
}
