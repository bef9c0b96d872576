package dev.allot.server.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.agent.LogPiece;
import dev.allot.api.agent.ToServer;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Output;
import dev.allot.core.job.AttemptId;
import dev.allot.server.http.Follower;
import dev.allot.server.jobs.Attempts;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.nodes.Agents;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Passes a job's output to one follower. It asks for an attempt's next chunk only once the last has
 * been written, so a slow reader slows the reading instead of filling memory.
 */
final class LogStream {
  private static final long RETRY_MILLIS = 250;

  /** How many complete logs are asked for at once, to spare a round trip for each. */
  private static final int READ_AHEAD = 32;

  /** How long the log of an attempt that has ended is waited for, as after a restart. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Which attempts are wanted, and whether to wait for more. */
  record Scope(long job, @Nullable Integer task, @Nullable Integer attempt, boolean follow) {}

  private static final class Reading {
    final Attempts.Start start;
    long cursor;
    @Nullable CompletableFuture<ToServer.LogChunk> asked;
    long notBefore = System.nanoTime();
    long lastAnswer = System.nanoTime();

    Reading(Attempts.Start start, long cursor) {
      this.start = start;
      this.cursor = cursor;
    }
  }

  private final Jobs jobs;
  private final Attempts attempts;
  private final Agents agents;
  private final Follower follower;
  private final Scope scope;
  private final List<Reading> open = new ArrayList<>();
  private long after;

  LogStream(Jobs jobs, Attempts attempts, Agents agents, Follower follower, Scope scope) {
    this.jobs = jobs;
    this.attempts = attempts;
    this.agents = agents;
    this.follower = follower;
    this.scope = scope;
  }

  void run(Position from) throws IOException, InterruptedException {
    after = from.after();
    from.open()
        .forEach(
            (seq, cursor) ->
                attempts
                    .startedAt(seq, scope.job())
                    .ifPresent(start -> open.add(new Reading(start, cursor))));
    boolean complete = false;
    while (true) {
      // Judged first: whatever started before the end is then sure to be found.
      complete = complete || noMoreWillStart();
      openMore(complete);
      if (open.isEmpty() && complete) {
        follower.send(new Output(0, 0, List.of(), position(), true));
        return;
      }
      ask();
      if (open.stream().anyMatch(reading -> reading.asked == null)) {
        follower.awaitChange(RETRY_MILLIS);
      } else {
        follower.awaitChange();
      }
      for (Reading reading : List.copyOf(open)) {
        collect(reading);
        // Logs that are all there are passed on one by one, so that each comes whole.
        if (complete && open.contains(reading)) {
          break;
        }
      }
    }
  }

  static String unreachable(Attempts.Start start) {
    return "the log of " + name(start) + " is on node " + start.node() + ", which is not connected";
  }

  static String gone(Attempts.Start start) {
    return "node " + start.node() + " keeps no log of " + name(start);
  }

  private static LogPiece note(String text) {
    return new LogPiece(LogPiece.Source.ALLOT, ("allot: " + text + "\n").getBytes(UTF_8));
  }

  private boolean noMoreWillStart() {
    if (!scope.follow() || jobs.find(scope.job()).map(JobStatus::finished).orElse(true)) {
      return true;
    }
    Integer task = scope.task();
    return task != null
        && attempts
            .find(scope.job(), task, null)
            .filter(
                latest ->
                    latest.taskOver()
                        || (scope.attempt() != null && latest.id().attempt() >= scope.attempt()))
            .isPresent();
  }

  private void openMore(boolean complete) {
    int room = (complete ? READ_AHEAD : Position.MOST_OPEN) - open.size();
    if (room > (complete ? READ_AHEAD / 2 : 0)) {
      for (Attempts.Start start :
          attempts.startedAfter(after, scope.job(), scope.task(), scope.attempt(), room)) {
        open.add(new Reading(start, 0));
        after = start.seq();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The answer is taken from the reading.
  private void ask() {
    Set<Integer> tasks = new HashSet<>();
    for (Reading reading : open) {
      // A retry's output comes after all of the attempt before it.
      if (tasks.add(reading.start.id().task())
          && reading.asked == null
          && System.nanoTime() - reading.notBefore >= 0) {
        reading.asked =
            agents.readLog(
                reading.start.node(), reading.start.id(), reading.cursor, scope.follow());
        reading.asked.whenComplete((_, _) -> follower.wake());
      }
    }
  }

  private void collect(Reading reading) throws IOException {
    CompletableFuture<ToServer.LogChunk> asked = reading.asked;
    if (asked == null || !asked.isDone()) {
      return;
    }
    reading.asked = null;
    if (asked.isCompletedExceptionally()) {
      boolean patient = System.nanoTime() - reading.lastAnswer < PATIENCE.toNanos();
      if (scope.follow() && (patient || !hasEnded(reading))) {
        putOff(reading);
      } else {
        finish(reading, List.of(note(unreachable(reading.start))));
      }
      return;
    }
    ToServer.LogChunk chunk = asked.join();
    reading.lastAnswer = System.nanoTime();
    if (chunk.state() == ToServer.LogState.GONE) {
      missing(reading);
    } else if (chunk.state() == ToServer.LogState.ENDED
        || (chunk.state() == ToServer.LogState.CAUGHT_UP && !scope.follow())) {
      finish(reading, chunk.pieces());
    } else {
      reading.cursor = chunk.next();
      send(reading, chunk.pieces());
    }
  }

  /** The agent has no log: not any more, or, like a gang's member before its port, not yet. */
  private void missing(Reading reading) throws IOException {
    if (reading.start.ended()) {
      finish(reading, List.of(note(gone(reading.start))));
    } else if (!scope.follow()) {
      finish(reading, List.of());
    } else {
      // If it has ended meanwhile, the next answer is final.
      Attempts.Start now = attempts.startedAt(reading.start.seq(), scope.job()).orElseThrow();
      Reading again = new Reading(now, reading.cursor);
      open.set(open.indexOf(reading), again);
      putOff(again);
    }
  }

  private boolean hasEnded(Reading reading) {
    return attempts
        .startedAt(reading.start.seq(), scope.job())
        .map(Attempts.Start::ended)
        .orElse(true);
  }

  private static void putOff(Reading reading) {
    reading.notBefore = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS);
  }

  private void finish(Reading reading, List<LogPiece> pieces) throws IOException {
    open.remove(reading);
    send(reading, pieces);
  }

  private void send(Reading reading, List<LogPiece> pieces) throws IOException {
    if (!pieces.isEmpty()) {
      AttemptId id = reading.start.id();
      follower.send(new Output(id.task(), id.attempt(), pieces, position(), false));
    }
  }

  private String position() {
    Map<Long, Long> cursors = new LinkedHashMap<>();
    open.forEach(reading -> cursors.put(reading.start.seq(), reading.cursor));
    return new Position(after, cursors).format();
  }

  private static String name(Attempts.Start start) {
    return "task " + start.id().task() + ", attempt " + start.id().attempt();
  }
}
