package dev.allot.server.terminals;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.allot.api.agent.Launch;
import dev.allot.api.terminal.TerminalAnswer;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Json;
import dev.allot.server.access.JobRights;
import dev.allot.server.access.Watch;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.jobs.Attempts;
import dev.allot.server.jobs.JobRoutes;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.nodes.Agents;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;

/** Passes calls on to the terminals that nodes hold. Nothing of them is kept or logged here. */
public final class TerminalRoute {
  private static final Pattern NAME = Pattern.compile("[\\w-]{1,64}");
  private static final Duration LAUNCH_PAUSE = Duration.ofMillis(20);
  private static final int MOST_LAUNCH_PAUSES = 500;
  private static final int MOST_CALLS = 10_000;

  private final Jobs jobs;
  private final Attempts attempts;
  private final Agents agents;
  private final Semaphore room = new Semaphore(MOST_CALLS);

  public TerminalRoute(Jobs jobs, Attempts attempts, Agents agents) {
    this.jobs = jobs;
    this.attempts = attempts;
    this.agents = agents;
  }

  public void addTo(Routes routes) {
    routes.add(
        Audience.USERS,
        HandlerType.POST,
        JobRoutes.JOB + "/terminals/{name}",
        this::admit,
        "task",
        "attempt");
  }

  private void admit(Call call) throws IOException, InterruptedException {
    if (!room.tryAcquire()) {
      throw new ApiError(
          HttpStatus.SERVICE_UNAVAILABLE,
          "the limit of " + MOST_CALLS + " open calls to terminals is reached");
    }
    try {
      relay(call);
    } finally {
      room.release();
    }
  }

  private void relay(Call call) throws IOException, InterruptedException {
    JobStatus job = jobs.require(call);
    call.require(caller -> JobRights.requireTerminal(caller, job));
    String name = call.pathPart("name");
    if (!NAME.matcher(name).matches()) {
      throw new ApiError(
          HttpStatus.BAD_REQUEST, "name", "a terminal's name is up to 64 letters, digits, _ or -");
    }
    TerminalCall wanted = parse(call.body(Launch.MAX_BYTES));
    int task = requireNonNullElse(call.integer("task", 0, job.count() - 1), 0);
    String subject = "task " + task + " of job " + job.id();
    Attempts.Start start =
        attempts
            .find(call.id(), task, call.integer("attempt", 1, Integer.MAX_VALUE))
            .filter(found -> !found.ended() || !(wanted instanceof TerminalCall.Open))
            .orElseThrow(() -> refused(TerminalAnswer.Refusal.NOT_RUNNING, subject));
    TerminalAnswer answer = ask(call, start, name, wanted);
    for (int pauses = 0;
        answer.refusal() == TerminalAnswer.Refusal.NOT_YET && pauses < MOST_LAUNCH_PAUSES;
        pauses++) {
      Thread.sleep(LAUNCH_PAUSE);
      answer = ask(call, start, name, wanted);
    }
    if (answer.state() == null) {
      throw refused(requireNonNull(answer.refusal()), subject);
    }
    call.reply(answer.state());
  }

  /** A node may hold a call for seconds, and its caller may lose the right to it meanwhile. */
  private TerminalAnswer ask(Call call, Attempts.Start start, String name, TerminalCall wanted) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    try (Watch watch = call.watch(() -> ended.complete(null))) {
      watch.check();
      CompletableFuture<TerminalAnswer> answer =
          agents.callTerminal(start.node(), start.id(), name, wanted);
      CompletableFuture.anyOf(answer, ended).join();
      watch.check();
      return answer.join();
    } catch (CompletionException | CancellationException e) {
      throw new ApiError(
          HttpStatus.SERVICE_UNAVAILABLE, "node " + start.node() + " is not connected");
    }
  }

  /** The parser's own messages quote the body, which may hold keystrokes. */
  private static TerminalCall parse(byte[] body) throws IOException {
    String problem = "the body is not a call to a terminal; openapi.yaml describes them";
    try {
      TerminalCall call =
          Json.MAPPER
              .readerFor(TerminalCall.class)
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readValue(body);
      if (call != null) {
        return call;
      }
    } catch (JsonProcessingException e) {
      if (e instanceof ValueInstantiationException && e.getCause() != null) {
        problem = String.valueOf(e.getCause().getMessage());
      }
    }
    throw new ApiError(HttpStatus.BAD_REQUEST, problem);
  }

  private static ApiError refused(TerminalAnswer.Refusal refusal, String subject) {
    return switch (refusal) {
      case NOT_YET ->
          new ApiError(HttpStatus.SERVICE_UNAVAILABLE, subject + " has not been launched yet");
      case NOT_RUNNING -> new ApiError(HttpStatus.CONFLICT, subject + " is not running");
      case UNKNOWN -> new ApiError(HttpStatus.GONE, subject + " has no such terminal any more");
      case TOO_MANY ->
          new ApiError(
              HttpStatus.CONFLICT,
              subject + " has the limit of " + TerminalAnswer.MOST_TERMINALS + " terminals open");
    };
  }
}
