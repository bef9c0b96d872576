package dev.allot.bench.large;

import dev.allot.api.client.Endpoint;
import dev.allot.api.wire.Json;
import dev.allot.bench.Timings;
import dev.allot.bench.live.Clients;
import dev.allot.bench.live.Connection;
import dev.allot.bench.scheduling.Size;
import dev.allot.bench.scheduling.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * API calls at a fixed rate. One that is late because the last was slow counts from when it was
 * due.
 */
final class MixedLoad {
  static final int CALLS_PER_SECOND = 200;

  /** With its share of all calls, in thousandths. */
  enum Call {
    STATUS(500),
    SUBMIT(200),
    CANCEL(100),
    LIST(150),
    WHY(40),
    CLAIM(9),
    SCRAPE(1);

    private final int share;

    Call(int share) {
      this.share = share;
    }
  }

  record Sample(Call call, double millis) {}

  private static final List<Call> MIX =
      Stream.of(Call.values())
          .flatMap(call -> Collections.nCopies(call.share, call).stream())
          .toList();

  private final Workload workload;
  private final Queue<String> submitted = new ConcurrentLinkedQueue<>();
  private final Random random;

  MixedLoad(Workload workload, long seed) {
    this.workload = workload;
    random = new Random(seed);
  }

  static String jobFile(String queue, Size size, int count) {
    return Json.text(
        Map.of(
            "command",
            List.of("work"),
            "queue",
            queue,
            "count",
            count,
            "resources",
            size.resources()));
  }

  List<Sample> run(Endpoint server, int seconds) {
    List<Call> order = new ArrayList<>(MIX);
    Collections.shuffle(order, random);
    List<Sample> samples = Collections.synchronizedList(new ArrayList<>());
    long start = System.nanoTime();
    Clients.callsPerSecond(
        server,
        seconds * CALLS_PER_SECOND,
        (connection, index) -> {
          long due = start + index * (1_000_000_000L / CALLS_PER_SECOND);
          while (System.nanoTime() - due < 0) {
            LockSupport.parkNanos(due - System.nanoTime());
          }
          Call call = order.get(index % order.size());
          make(connection, call);
          samples.add(new Sample(call, Timings.millisSince(due)));
        });
    return samples;
  }

  private void make(Connection connection, Call call) {
    int index = random.nextInt(workload.jobs().size());
    Workload.Job like = workload.jobs().get(index);
    String job = "/api/v1/jobs/" + (index + 1);
    switch (call) {
      case STATUS -> connection.get(job);
      case SUBMIT -> submitted.add(connection.submit(jobFile(like.queue(), like.size(), 10)));
      case CANCEL -> {
        String id = submitted.poll();
        connection.call(
            "DELETE",
            "/api/v1/jobs/"
                + (id == null ? connection.submit(jobFile(like.queue(), like.size(), 10)) : id),
            "");
      }
      case LIST -> connection.get("/api/v1/jobs?queue=" + like.queue());
      case WHY -> connection.get(job + "/why");
      case CLAIM -> connection.submit(jobFile(Workload.CLAIMANT, new Size(4, 16), 1));
      case SCRAPE -> connection.get("/metrics");
    }
  }
}
