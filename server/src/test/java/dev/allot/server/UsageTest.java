package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.api.wire.AttemptPage;
import dev.allot.api.wire.AttemptStatus;
import dev.allot.api.wire.UsageReport;
import dev.allot.api.wire.UsageReport.Line;
import dev.allot.core.Millis;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.Sequel;
import dev.allot.server.history.Pruning;
import dev.allot.server.store.Select;
import dev.allot.server.usage.Usage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UsageTest extends ServerFixture {
  private static final long QUARTER = 15 * Millis.MINUTE;
  private static final long START = Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();

  private record Span(long start, long end) {}

  @Test
  void everyPeriodHasExactlyThePartsOfAttemptsThatFallInIt() {
    long job = Long.parseLong(api.submit("resources: {cpu: 2}"));
    Random random = new Random(1);
    List<Span> spans = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      long start = START + random.nextLong(10 * QUARTER);
      spans.add(new Span(start, i % 10 == 0 ? Millis.NEVER : start + random.nextLong(6 * QUARTER)));
    }
    book(job, spans);

    for (int i = 0; i < 20; i++) {
      long since = START + random.nextInt(12) * QUARTER;
      long until = since + random.nextInt(1, 8) * QUARTER;
      long millis =
          spans.stream()
              .mapToLong(
                  span -> Math.max(0, Math.min(span.end(), until) - Math.max(span.start(), since)))
              .sum();
      long ends = spans.stream().filter(span -> span.end() >= since && span.end() < until).count();
      UsageReport report = usage("since=" + (since / 1000 + 7) + "&until=" + (until / 1000 - 7));

      assertThat(report.since()).isEqualTo(Instant.ofEpochMilli(since));
      assertThat(report.until()).isEqualTo(Instant.ofEpochMilli(until));
      Line line = report.lines().getFirst();
      assertThat(line.used().get("cpu")).isCloseTo(2 * millis / 1000.0, within(1e-6));
      assertThat(line.preempted()).isEqualTo(ends);
      assertThat(line.lost().get("cpu")).isEqualTo(2.0 * ends);
    }
    UsageReport recent = usage("since=" + (START + Millis.DAY) / 1000);
    long period = recent.until().toEpochMilli() - START - Millis.DAY;
    assertThat(recent.lines().getFirst().used().get("cpu"))
        .isCloseTo(20 * 2 * period / 1000.0, within(0.1));
    assertThat(usage("until=" + START / 1000).lines()).isEmpty();
    assertThat(usage("since=99999999999").lines()).isEmpty();
    api.get("usage?since=5&until=5").problem(400);
  }

  @Test
  void linesAreByQueueOrUserWithRevocableUseApart() {
    api.apply("queues: {lab/a: {}, lab/b: {}}");
    Api ana = api.addUser("ana", "");
    Api bo = api.addUser("bo", "");
    for (String job :
        List.of(
            ana.submit("queue: lab/a"),
            ana.submit("queue: lab/a, tier: revocable"),
            ana.submit("queue: lab/b"),
            bo.submit("queue: lab/b"))) {
      book(Long.parseLong(job), List.of(new Span(START, START + Millis.HOUR)));
    }

    assertThat(summary(""))
        .containsExactly(
            "lab/a null false 3600.0", "lab/a null true 3600.0", "lab/b null false 7200.0");
    assertThat(summary("by=user&queue=lab"))
        .containsExactly("null ana false 7200.0", "null ana true 3600.0", "null bo false 3600.0");
    assertThat(summary("by=queue,user&user=ana&queue=lab/b"))
        .containsExactly("lab/b ana false 3600.0");
  }

  @Test
  void totalsOutliveACrashTheJobAndItsQueue() throws IOException, InterruptedException {
    FakeAgent agent = join("a", 2);
    api.apply("queues: {gone: {}}");
    api.submit("queue: gone, resources: {cpu: 2}");
    AttemptId running = agent.expectRun();
    eventually().until(() -> !usage("").lines().isEmpty());
    crash();
    join("a", 2, running).exit(running, 0, false);
    AttemptStatus attempt = api.get("jobs/1/attempts").as(AttemptPage.class).attempts().getFirst();
    api.apply("queues: {other: {}}");
    new Pruning(server.loop(), server.store(), new Retention(Duration.ofSeconds(-1), 0, 0, 0))
        .prune();

    long millis = Duration.between(attempt.startedAt(), attempt.endedAt()).toMillis();
    assertThat(api.jobIds("")).isEmpty();
    assertThat(summary("")).containsExactly("gone null false " + 2 * millis / 1000.0);
    assertThat(
            new Select("quarter FROM usage_totals")
                .list(server.store(), row -> row.number("quarter")))
        .doesNotContain(Millis.NEVER);
  }

  /** Books attempts of the past, each of which ends by preemption and loses one second. */
  private void book(long job, List<Span> spans) {
    AttemptId id = new AttemptId(job, 0, 1);
    Usage usage = new Usage();
    server
        .loop()
        .execute(
            batch -> {
              for (Span span : spans) {
                usage.record(batch, 0, new Event.Started(span.start(), id, "a", List.of()));
                usage.beforeCommit(batch);
                if (span.end() != Millis.NEVER) {
                  usage.record(
                      batch,
                      0,
                      new Event.Ended(
                          span.end(),
                          id,
                          "a",
                          Outcome.PREEMPTED,
                          1,
                          span.end(),
                          "",
                          1000,
                          Sequel.REQUEUE));
                }
              }
              usage.beforeCommit(batch);
            });
  }

  private UsageReport usage(String query) {
    return api.get("usage?" + query).as(UsageReport.class);
  }

  private List<String> summary(String query) {
    return usage(query).lines().stream()
        .map(
            line ->
                line.queue()
                    + " "
                    + line.user()
                    + " "
                    + line.revocable()
                    + " "
                    + line.used().get("cpu"))
        .toList();
  }
}
