package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.AttemptPage;
import dev.allot.api.wire.AttemptStatus;
import dev.allot.api.wire.JobAccepted;
import dev.allot.api.wire.JobPage;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Why;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobState;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class JobsTest extends ServerFixture {
  @Test
  void aJobIsFollowedFromSubmissionToItsEnd() throws Exception {
    Api.Reply reply =
        api.send(
            "POST",
            "jobs",
            "{\"command\": [\"echo\", \"é\"], \"resources\": {\"cpu\": 0.5}, \"time_limit\":"
                + " \"90s\"}");
    assertThat(reply.status()).isEqualTo(201);
    assertThat(reply.as(JobAccepted.class).warnings()).isNotEmpty();
    assertThat(api.get("jobs/1").body())
        .contains(
            "\"id\":\"1\"",
            "\"state\":\"pending\"",
            "\"tasks\":{\"pending\":1,\"running\":0,",
            "\"resources\":{\"cpu\":0.5}",
            "\"time_limit\":90,");

    try (Api.Lines<JobStatus> watch = api.watch("jobs/1/watch", JobStatus.class)) {
      assertThat(watch.next().state()).isEqualTo(JobState.PENDING);
      FakeAgent agent = join("a", 1);
      ToAgent.Run run = agent.expect(ToAgent.Run.class);
      assertThat(run.launch().command()).containsExactly("echo", "é");
      assertThat(watch.next().state()).isEqualTo(JobState.RUNNING);
      agent.exit(run.attempt(), 0, false);
      assertThat(watch.rest())
          .extracting(JobStatus::state, JobStatus::exitCode)
          .containsExactly(tuple(JobState.SUCCEEDED, 0));
    }
    assertThat(api.job("1").startedAt())
        .isBetween(api.job("1").submittedAt(), api.job("1").endedAt());
    assertThat(api.get("jobs/1/why").as(Why.class).summary()).isEqualTo("Job 1 succeeded.");
  }

  @Test
  void theExitCodeIsThatOfTheFirstFailureThatNoRetryFollows() throws Exception {
    FakeAgent agent = join("a", 1);
    String id = api.submit("count: 2, retries: 1, retry_backoff: 1ms");
    Map<Integer, Integer> lastCodes = new LinkedHashMap<>();
    for (int code = 3; code < 7; code++) {
      AttemptId attempt = agent.expectRun();
      agent.exit(attempt, code, false);
      if (attempt.attempt() == 2) {
        lastCodes.put(attempt.task(), code);
      }
    }

    assertThat(api.job(id).tasks().failed()).isEqualTo(2);
    assertThat(api.job(id).exitCode()).isEqualTo(lastCodes.values().iterator().next());
    AttemptPage first =
        api.get("jobs/1/attempts?limit=3&outcome=failed,lost").as(AttemptPage.class);
    assertThat(first.attempts())
        .extracting(AttemptStatus::task, AttemptStatus::attempt)
        .containsExactly(tuple(0, 1), tuple(0, 2), tuple(1, 1));
    AttemptPage second = api.get("jobs/1/attempts?cursor=" + first.next()).as(AttemptPage.class);
    assertThat(second.attempts())
        .extracting(AttemptStatus::exitCode)
        .containsExactly(lastCodes.get(1));
    assertThat(second.next()).isNull();
  }

  @Test
  void cancellingStopsRunningTasksAndCanBeRepeated() throws Exception {
    FakeAgent agent = join("a", 1);
    String id = api.submit("count: 3");
    AttemptId attempt = agent.expectRun();

    assertThat(api.cancel(id).cancelling()).isTrue();
    assertThat(agent.expect(ToAgent.Stop.class).graceMillis()).isEqualTo(30_000);
    agent.exit(attempt, 143, true);

    assertThat(api.cancel(id).state()).isEqualTo(JobState.CANCELLED);
    assertThat(api.job(id).tasks().cancelled()).isEqualTo(3);
  }

  @Test
  void jobsAreFilteredSearchedAndPaged() {
    api.apply("queues: {a/x: {}, ab: {}}");
    api.submit("name: Über_1, queue: a/x");
    api.submit("name: über-1, queue: ab");
    api.cancel(api.submit("name: '100%', queue: a/x"));

    assertThat(api.jobIds("queue=a")).containsExactly("3", "1");
    assertThat(api.jobIds("queue=root&search=TRUE")).hasSize(3);
    assertThat(api.jobIds("state=pending,running")).containsExactly("2", "1");
    assertThat(api.jobIds("search=%C3%9Cber")).containsExactly("2", "1");
    assertThat(api.jobIds("search=r_1")).containsExactly("1");
    assertThat(api.jobIds("search=%25")).containsExactly("3");
    assertThat(api.jobIds("search=2")).containsExactly("2");
    assertThat(api.jobIds("user=nobody-at-all")).isEmpty();
    JobPage page = api.get("jobs?limit=2").as(JobPage.class);
    assertThat(api.jobIds("cursor=" + page.next())).containsExactly("1");
  }

  @Test
  void aHugeCommandIsRunWholeAndListedInPart() throws Exception {
    String argument = "x".repeat(100_000);
    api.send("POST", "jobs", "command: [echo, " + argument + ", end]").as(JobAccepted.class);

    assertThat(join("a", 1).expect(ToAgent.Run.class).launch().command())
        .containsExactly("echo", argument, "end");
    assertThat(String.join(" ", api.job("1").command())).hasSize(4097).endsWith("…");
  }

  @Test
  void anIdempotencyKeyMakesOneJobAcrossRacesAndCrashes() throws Exception {
    List<Callable<JobAccepted>> racers =
        Collections.nCopies(8, () -> submitWithKey("command: [a]").as(JobAccepted.class));
    Set<JobAccepted> replies = new HashSet<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      threads.invokeAll(racers).forEach(reply -> replies.add(reply.resultNow()));
    }
    crash();

    assertThat(replies).containsExactly(submitWithKey("command: [a]").as(JobAccepted.class));
    assertThat(submitWithKey("command: [b]").problem(422).field()).isEqualTo("Idempotency-Key");
    assertThat(api.jobIds("")).containsExactly("1");
  }

  @Test
  void anEnvironmentReachesTheAgentAloneAndGoesWithItsJob() throws Exception {
    FakeAgent agent = join("a", 1);
    api.submit("env: {KEY: hunter2, LONG: " + "hunter2".repeat(2000) + "}");
    ToAgent.Run run = agent.expect(ToAgent.Run.class);

    assertThat(run.launch().environment()).containsEntry("KEY", "hunter2");
    assertThat(List.of("jobs", "jobs/1", "jobs/1/why", "jobs/1/attempts", "events"))
        .allSatisfy(path -> assertThat(api.get(path).body()).doesNotContain("hunter2"));
    assertThat(api.jobIds("search=hunter2")).isEmpty();
    assertThat(storedBytes()).contains("hunter2");

    agent.exit(run.attempt(), 0, false);
    stop();
    assertThat(storedBytes()).doesNotContain("hunter2");
  }

  private Api.Reply submitWithKey(String body) {
    return api.send(api.request("POST", "jobs", body).header("Idempotency-Key", "once"));
  }
}
