package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.JobAccepted;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Why;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Dependency;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobState;
import dev.allot.server.history.Pruning;
import dev.allot.server.store.Select;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds, priorities, dependencies and reruns. */
class BatchTest extends ServerFixture {
  private static final String LAB =
      "queues: {lab: {access: {administer: [lead], priority: [lead]}}}";

  @Test
  void anOwnerCannotUndoWhatAnAdministratorImposed() {
    api.apply(LAB);
    Api ana = api.addUser("ana", "");
    Api lead = api.addUser("lead", "");
    String id = ana.submit("queue: lab, hold: true");
    assertThat(ana.get("jobs/" + id + "/why").as(Why.class).summary()).contains("is on hold");
    assertThat(post(ana, id, "release").as(JobStatus.class).hold()).isFalse();

    assertThat(post(lead, id, "hold").as(JobStatus.class).hold()).isTrue();
    post(ana, id, "hold").as(JobStatus.class);
    assertThat(post(ana, id, "release").problem(403).detail()).contains("on hold");
    post(lead, id, "release").as(JobStatus.class);
    post(ana, id, "hold").as(JobStatus.class);
    assertThat(post(ana, id, "release").as(JobStatus.class).hold()).isFalse();

    assertThat(rank(ana, id, 1).problem(403).detail()).contains("priority above 0");
    rank(lead, id, 9).as(JobStatus.class);
    assertThat(rank(ana, id, 5).as(JobStatus.class).priority()).isEqualTo(5);
    rank(lead, id, -2).as(JobStatus.class);
    rank(ana, id, -7).as(JobStatus.class);
    assertThat(rank(ana, id, -1).problem(403).detail()).contains("lowered");
    assertThat(rank(ana, id, -2).as(JobStatus.class).priority()).isEqualTo(-2);

    api.cancel(id);
    assertThat(post(ana, id, "hold").problem(409).detail()).contains("has ended");
  }

  @Test
  void aJobThatCanNeverFollowAnotherIsCancelledWithTheCause() {
    String first = api.submit("");
    String waiting = api.submit("after: [" + first + "], count: 3, max_running: 2");
    assertThat(api.job(waiting).after())
        .containsExactly(new JobStatus.After(first, Dependency.On.SUCCESS));
    assertThat(api.job(waiting).maxRunning()).isEqualTo(2);
    api.cancel(first);
    String late = api.submit("after: [" + first + "]");
    String again = post(api, waiting, "rerun").as(JobAccepted.class).id();

    assertThat(List.of(waiting, late, again))
        .map(api::job)
        .allSatisfy(
            job -> {
              assertThat(job.state()).isEqualTo(JobState.CANCELLED);
              assertThat(job.cancelCause()).endsWith("of job 1, which was cancelled");
            });
  }

  @Test
  void aRerunRunsWhatDidNotSucceedAndSoDoesItsRerun() throws InterruptedException {
    FakeAgent agent = join("a", 8);
    api.apply(LAB);
    Api ana = api.addUser("ana", "limits: {tasks: 5}");
    String first = ana.submit("queue: lab, count: 5, env: {SEED: 7}, attached: true");
    post(ana, first, "rerun").problem(409);
    finish(agent, 5, List.of(0, 2));

    String second = rerunOnce(api, first);
    assertThat(rerunOnce(api, first)).isEqualTo(second);
    assertThat(api.job(second).user()).isEqualTo("ana");
    assertThat(api.job(second).count()).isEqualTo(5);
    assertThat(post(api, first, "rerun").problem(429).detail()).contains("ana has a limit of 5");
    List<ToAgent.Run> runs = finish(agent, 3, List.of(3));
    assertThat(runs).map(run -> run.attempt().task()).containsExactlyInAnyOrder(1, 3, 4);
    assertThat(runs.getFirst().launch().environment()).containsEntry("SEED", "7");
    assertThat(runs.getFirst().launch().attached()).isFalse();

    prune(new Retention(Duration.ofDays(1), 1, 1, 1));
    post(ana, first, "rerun").problem(404);
    String third = post(ana, second, "rerun").as(JobAccepted.class).id();
    assertThat(finish(agent, 2, List.of(1, 4)))
        .map(run -> run.attempt().task())
        .containsExactlyInAnyOrder(1, 4);
    assertThat(post(ana, third, "rerun").problem(409).detail()).contains("succeeded");
    assertThat(new Select("job FROM launches").list(server.store(), row -> row.number("job")))
        .containsExactly(Long.valueOf(second));

    api.apply("queues: {lab: {access: {submit: []}}}");
    assertThat(post(api, second, "rerun").problem(403).detail()).startsWith("ana may not submit");
  }

  @Test
  void aGangIsRerunWholeAndAnInteractiveJobNever() {
    String gang = api.cancel(api.submit("count: 3, gang: true, hold: true")).id();
    JobStatus again = api.job(post(api, gang, "rerun").as(JobAccepted.class).id());
    assertThat(again.tasks().pending()).isEqualTo(3);
    assertThat(again.hold()).isFalse();

    String shell = api.cancel(api.submit("pty: true")).id();
    assertThat(post(api, shell, "rerun").problem(409).detail()).contains("interactive");
  }

  @Test
  void aLiveServiceKeepsOnlyItsLatestAttempts() throws InterruptedException {
    join("a", 1);
    String id = api.submit("kind: service");
    server
        .loop()
        .execute(
            batch -> {
              for (int attempt = 1; attempt <= 120; attempt++) {
                batch
                    .scheduler()
                    .attemptEnded(
                        batch.now(),
                        new AttemptId(1, 0, attempt),
                        new Exit(null, false, batch.now(), ""));
                batch.scheduler().schedule(batch.now());
              }
            });
    prune(Retention.DEFAULT);

    assertThat(
            new Select("attempt FROM attempts")
                .orderBy("attempt")
                .list(server.store(), row -> row.integer("attempt")))
        .hasSize(100)
        .startsWith(22)
        .endsWith(121);
    api.send("POST", "jobs/" + id + "/scale", "count: 4").as(Object.class);
    assertThat(api.job(id).count()).isEqualTo(4);
    assertThat(api.job(id).healthy()).isZero();
  }

  private static List<ToAgent.Run> finish(FakeAgent agent, int tasks, List<Integer> succeeding)
      throws InterruptedException {
    List<ToAgent.Run> runs = new ArrayList<>();
    while (runs.size() < tasks) {
      runs.add(agent.expect(ToAgent.Run.class));
    }
    runs.forEach(
        run -> agent.exit(run.attempt(), succeeding.contains(run.attempt().task()) ? 0 : 1, false));
    return runs;
  }

  private static String rerunOnce(Api caller, String id) {
    return caller
        .send(caller.request("POST", "jobs/" + id + "/rerun", "").header("Idempotency-Key", "once"))
        .as(JobAccepted.class)
        .id();
  }

  private static Api.Reply post(Api caller, String id, String deed) {
    return caller.send("POST", "jobs/" + id + "/" + deed, "");
  }

  private static Api.Reply rank(Api caller, String id, int priority) {
    return caller.send("POST", "jobs/" + id + "/priority", "priority: " + priority);
  }

  private void prune(Retention retention) {
    new Pruning(server.loop(), server.store(), retention).prune();
  }
}
