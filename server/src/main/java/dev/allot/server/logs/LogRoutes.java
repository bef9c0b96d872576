package dev.allot.server.logs;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.agent.LogPiece;
import dev.allot.api.agent.ToServer;
import dev.allot.api.wire.JobStatus;
import dev.allot.server.access.JobRights;
import dev.allot.server.access.Watch;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Follower;
import dev.allot.server.http.Followers;
import dev.allot.server.http.Routes;
import dev.allot.server.jobs.Attempts;
import dev.allot.server.jobs.JobRoutes;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.nodes.Agents;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Serves tasks' output, which stays on the nodes and is fetched as it is read. */
public final class LogRoutes {
  private final Jobs jobs;
  private final Attempts attempts;
  private final Agents agents;
  private final Followers followers;

  public LogRoutes(Jobs jobs, Attempts attempts, Agents agents, Followers followers) {
    this.jobs = jobs;
    this.attempts = attempts;
    this.agents = agents;
    this.followers = followers;
  }

  public void addTo(Routes routes) {
    routes.get(Audience.USERS, JobRoutes.JOB + "/logs", this::plain, "task", "attempt", "source");
    routes.get(
        Audience.USERS,
        JobRoutes.JOB + "/logs/watch",
        this::watch,
        "task",
        "attempt",
        "follow",
        "resume");
  }

  private void plain(Call call) throws IOException {
    JobStatus job = readable(call);
    int task = requireNonNullElse(taskOf(call, job), 0);
    Integer attempt = attemptOf(call);
    Set<LogPiece.Source> sources = call.choices("source", LogPiece.Source.class);
    Optional<Attempts.Start> start = attempts.find(call.id(), task, attempt);
    if (start.isEmpty() && attempt != null) {
      throw new ApiError(
          HttpStatus.NOT_FOUND, "attempt", "task " + task + " has had no attempt " + attempt);
    }
    OutputStream out = call.stream("text/plain; charset=utf-8");
    if (start.isPresent()) {
      try (Watch watch = call.watch(() -> {})) {
        copy(start.get(), sources, watch, out);
      }
    }
  }

  private void copy(
      Attempts.Start start, Set<LogPiece.Source> sources, Watch watch, OutputStream out)
      throws IOException {
    ToServer.LogChunk chunk = null;
    do {
      try {
        chunk =
            agents
                .readLog(start.node(), start.id(), chunk == null ? 0 : chunk.next(), false)
                .join();
      } catch (CompletionException | CancellationException e) {

        throw new ApiError(HttpStatus.SERVICE_UNAVAILABLE, LogStream.unreachable(start));
      }
      watch.check();
      for (LogPiece piece : chunk.pieces()) {
        if (sources.isEmpty() || sources.contains(piece.source())) {
          out.write(piece.bytes());
        }
      }
    } while (chunk.state() == ToServer.LogState.MORE);
    if (chunk.state() == ToServer.LogState.GONE && start.ended()) {
      throw new ApiError(HttpStatus.GONE, LogStream.gone(start));
    }
  }

  private void watch(Call call) throws IOException, InterruptedException {
    JobStatus job = readable(call);
    LogStream.Scope scope =
        new LogStream.Scope(
            call.id(), taskOf(call, job), attemptOf(call), call.flag("follow", true));
    Position from = Position.parse(call.text("resume"));
    try (Follower follower = followers.open(call, call.id())) {
      new LogStream(jobs, attempts, agents, follower, scope).run(from);
    }
  }

  private JobStatus readable(Call call) {
    JobStatus job = jobs.require(call);
    call.require(caller -> JobRights.requireOversight(caller, job, "read the logs of"));
    return job;
  }

  private static @Nullable Integer taskOf(Call call, JobStatus job) {
    return call.integer("task", 0, job.highestTask());
  }

  private static @Nullable Integer attemptOf(Call call) {
    return call.integer("attempt", 1, Integer.MAX_VALUE);
  }
}
