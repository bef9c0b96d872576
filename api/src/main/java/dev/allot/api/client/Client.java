package dev.allot.api.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.QueueFile;
import dev.allot.api.format.VolumeFile;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.api.terminal.TerminalState;
import dev.allot.api.wire.AttemptPage;
import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.EventPage;
import dev.allot.api.wire.Forecast;
import dev.allot.api.wire.Identity;
import dev.allot.api.wire.JobAccepted;
import dev.allot.api.wire.JobPage;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.NodeList;
import dev.allot.api.wire.OperationPage;
import dev.allot.api.wire.Output;
import dev.allot.api.wire.PoolList;
import dev.allot.api.wire.PreemptionPage;
import dev.allot.api.wire.PreemptionSums;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.QueuesApplied;
import dev.allot.api.wire.TokenIssued;
import dev.allot.api.wire.TokenList;
import dev.allot.api.wire.TokenRequest;
import dev.allot.api.wire.UsageReport;
import dev.allot.api.wire.UserList;
import dev.allot.api.wire.UserRequest;
import dev.allot.api.wire.UserStatus;
import dev.allot.api.wire.VolumePage;
import dev.allot.api.wire.VolumeStatus;
import dev.allot.api.wire.Why;
import dev.allot.core.quota.QueueConfig;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The HTTP API. Calls throw {@link ApiException} or {@link UnreachableException}; those that follow
 * a stream instead wait for the server to come back, and go on where they were. Thread-safe.
 */
public final class Client {
  /** The most entries that the server puts on one page. */
  public static final int MAX_PAGE = 1000;

  private static final Duration SUBMIT_PATIENCE = Duration.ofMinutes(1);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

  final Http http;
  private final Consumer<String> onOutage;
  private final AtomicBoolean inOutage = new AtomicBoolean();

  /**
   * @param endpoint asked before each request, since a restarted server may have a new port
   * @param onOutage told once for each spell in which calls wait for the server
   */
  public Client(Supplier<Endpoint> endpoint, Consumer<String> onOutage) {
    this.http = new Http(endpoint);
    this.onOutage = onOutage;
  }

  public JobAccepted submit(JobFile job) {
    return submitOnce("/jobs", Json.bytes(job.toTree()));
  }

  /** Makes a new job of the tasks of a finished one that did not succeed. */
  public JobAccepted rerun(String id) {
    return submitOnce(pathOf(id) + "/rerun", new byte[0]);
  }

  /** If the answer is lost, asks again under the same key, so that there is never a second job. */
  private JobAccepted submitOnce(String path, byte[] body) {
    Map<String, String> key = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    long deadline = System.nanoTime() + SUBMIT_PATIENCE.toNanos();
    for (boolean inDoubt = false; ; ) {
      try {
        return answered(http.call("POST", path, key, body, JobAccepted.class));
      } catch (UnreachableException e) {
        inDoubt |= e.maybeDelivered();
        if (!inDoubt) {
          throw e;
        } else if (System.nanoTime() - deadline > 0) {
          throw new UnreachableException(
              e.getMessage() + "; the job may have been accepted all the same", true, e);
        }
        pause(e);
      }
    }
  }

  public Forecast forecast(JobFile job) {
    return send("POST", "/jobs?dry_run=true", job.toTree(), Forecast.class);
  }

  public JobStatus job(String id) {
    return get(pathOf(id), JobStatus.class);
  }

  public JobStatus cancel(String id) {
    return delete(pathOf(id), JobStatus.class);
  }

  public JobStatus setHold(String id, boolean hold) {
    return send("POST", pathOf(id) + (hold ? "/hold" : "/release"), Map.of(), JobStatus.class);
  }

  public JobStatus setPriority(String id, int priority) {
    return send("POST", pathOf(id) + "/priority", Map.of("priority", priority), JobStatus.class);
  }

  public UsageReport usage(Query query) {
    return get("/usage" + query, UsageReport.class);
  }

  public JobPage jobs(Query query) {
    return get("/jobs" + query, JobPage.class);
  }

  public AttemptPage attempts(String id, Query query) {
    return get(pathOf(id) + "/attempts" + query, AttemptPage.class);
  }

  public Why why(String id) {
    return get(pathOf(id) + "/why", Why.class);
  }

  public QueueList queues() {
    return get("/queues", QueueList.class);
  }

  /** The queue file in force, as a tree. */
  public JsonNode queueFile() {
    return get("/queues/config", JsonNode.class);
  }

  public QueuesApplied apply(QueueConfig config, boolean force) {
    return send("PUT", "/queues?force=" + force, QueueFile.toTree(config), QueuesApplied.class);
  }

  public Forecast forecast(QueueConfig config, boolean force) {
    return send(
        "PUT", "/queues?dry_run=true&force=" + force, QueueFile.toTree(config), Forecast.class);
  }

  public NodeList nodes() {
    return get("/nodes", NodeList.class);
  }

  /** Without each node's use by queue, which on a large cluster is most of the answer. */
  public NodeList nodeTotals() {
    return get("/nodes?by_queue=false", NodeList.class);
  }

  public VolumeStatus createVolume(VolumeFile volume) {
    return send("POST", "/volumes", volume.toTree(), VolumeStatus.class);
  }

  public VolumeStatus volume(String name) {
    return get("/volumes/" + Query.encode(name), VolumeStatus.class);
  }

  public VolumeStatus destroyVolume(String name, boolean force) {
    String path = "/volumes/" + Query.encode(name) + "?force=" + force;
    return delete(path, VolumeStatus.class);
  }

  public VolumePage volumes(Query query) {
    return get("/volumes" + query, VolumePage.class);
  }

  public PoolList pools() {
    return get("/pools", PoolList.class);
  }

  public OperationPage operations(Query query) {
    return get("/operations" + query, OperationPage.class);
  }

  public PreemptionPage preemptions(Query query) {
    return get("/preemptions" + query, PreemptionPage.class);
  }

  public PreemptionSums preemptionSums(Query query) {
    return get("/preemptions/sums" + query, PreemptionSums.class);
  }

  public EventPage events(Query query) {
    return get("/events" + query, EventPage.class);
  }

  public Identity whoami() {
    return get("/whoami", Identity.class);
  }

  public UserList users() {
    return get("/users", UserList.class);
  }

  public UserStatus user(String name) {
    return get(pathOfUser(name), UserStatus.class);
  }

  public UserStatus addUser(UserRequest user) {
    return send("POST", "/users", user, UserStatus.class);
  }

  public UserStatus changeUser(String name, UserRequest change) {
    return send("POST", pathOfUser(name), change, UserStatus.class);
  }

  public UserStatus removeUser(String name, boolean force) {
    return delete(pathOfUser(name) + "?force=" + force, UserStatus.class);
  }

  public TokenIssued createToken(TokenRequest token) {
    return send("POST", "/tokens", token, TokenIssued.class);
  }

  public TokenList tokens(Query query) {
    return get("/tokens" + query, TokenList.class);
  }

  public TokenList revokeToken(String id) {
    return delete("/tokens/" + Query.encode(id), TokenList.class);
  }

  public TokenList revokeTokensOf(String user) {
    return delete(pathOfUser(user) + "/tokens", TokenList.class);
  }

  /** Reports the job's status as it changes, and returns the final one. */
  public JobStatus awaitEnd(String id, Consumer<JobStatus> onChange) {
    AtomicReference<JobStatus> latest = new AtomicReference<>();
    follow(
        () -> pathOf(id) + "/watch",
        JobStatus.class,
        status -> {
          latest.set(status);
          onChange.accept(status);
          return !status.finished();
        });
    return requireNonNull(latest.get());
  }

  /** Returns once a task of the job has started, or the job has ended. */
  public JobStatus awaitStart(String id) {
    follow(
        () -> pathOf(id) + "/watch",
        JobStatus.class,
        status -> status.startedAt() == null && !status.finished());
    return patiently(() -> job(id));
  }

  /** Hands over each piece of a job's output exactly once. */
  public void followOutput(String id, Query query, Consumer<Output> reader) {
    AtomicReference<Query> rest = new AtomicReference<>(query);
    follow(
        () -> pathOf(id) + "/logs/watch" + rest.get(),
        Output.class,
        output -> {
          reader.accept(output);
          rest.set(query.with("resume", output.resume()));
          return !output.last();
        });
  }

  /** Hands over each event after {@code after} exactly once, until {@code wantsMore} says no. */
  public void followEvents(Query query, long after, Predicate<EventLine> wantsMore) {
    AtomicLong last = new AtomicLong(after);
    follow(
        () -> "/events/watch" + query.with("after", last.get()),
        EventLine.class,
        event -> {
          last.set(requireNonNull(event.seq()));
          return wantsMore.test(event);
        });
  }

  /** Repeats a call that is safe to repeat until the server answers it. */
  public <T> T patiently(Supplier<T> call) {
    while (true) {
      try {
        return answered(call.get());
      } catch (UnreachableException e) {
        pause(e);
      }
    }
  }

  TerminalState terminal(String id, String name, Query query, TerminalCall call) {
    return send("POST", pathOf(id) + "/terminals/" + name + query, call, TerminalState.class);
  }

  private <T> void follow(Supplier<String> path, Class<T> type, Predicate<T> wantsMore) {
    patiently(
        () -> {
          http.stream(path.get(), type, line -> wantsMore.test(answered(line)));
          return true;
        });
  }

  private <T> T answered(T answer) {
    inOutage.set(false);
    return answer;
  }

  private void pause(UnreachableException trouble) {
    if (!inOutage.getAndSet(true)) {
      onOutage.accept(String.valueOf(trouble.getMessage()));
    }
    LockSupport.parkNanos(RETRY_PAUSE.toNanos());
    if (Thread.currentThread().isInterrupted()) {
      throw trouble;
    }
  }

  private <T> T get(String path, Class<T> type) {
    return http.call("GET", path, Map.of(), null, type);
  }

  private <T> T send(String method, String path, Object body, Class<T> type) {
    return http.call(method, path, Map.of(), Json.bytes(body), type);
  }

  private <T> T delete(String path, Class<T> type) {
    return http.call("DELETE", path, Map.of(), null, type);
  }

  private static String pathOfUser(String name) {
    return "/users/" + Query.encode(name);
  }

  private static String pathOf(String id) {
    return "/jobs/" + Query.encode(id);
  }
}
