package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.client.Client;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import dev.allot.core.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What survives when the server and the agent are killed. */
class CrashIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int KILLS = 6;

  @AutoClose private Sandbox box;

  @BeforeEach
  void open() throws IOException {
    box = new Sandbox();
  }

  /**
   * Jobs stream in while {@code up} is killed at random moments. Each task appends its own name to
   * a file, which is thus an account of what ran that does not depend on Allot's.
   */
  @Test
  void killsAtRandomMomentsLoseNoJobAndRepeatNoTask() throws Exception {
    Random random = new Random(SEED);
    Running up = box.up();
    String steady = box.submit("echo $$ >> steady; until [ -e go ]; do sleep 0.1; done");
    long steadyPid = Long.parseLong(box.awaitLine("steady"));
    AtomicBoolean enough = new AtomicBoolean();
    CompletableFuture<List<String>> submitted =
        CompletableFuture.supplyAsync(
            () -> submitUntil(enough), Thread.ofPlatform().daemon()::start);

    for (int kill = 0; kill < KILLS; kill++) {
      Thread.sleep(random.nextInt(600));
      up.signal("KILL").exits(137);
      if (kill % 2 == 0) {
        Running starting =
            box.allot(
                "up",
                "--data",
                box.data().toString(),
                "--port",
                "0",
                "--name",
                "here",
                "--resources",
                "cpu=4");
        Thread.sleep(random.nextInt(1000));
        starting.signal("KILL").exits(137);
      }
      assertThat(Sandbox.isRunning(steadyPid)).isTrue();
      up = box.up();
    }
    enough.set(true);

    List<String> expected = new ArrayList<>();
    for (String id : submitted.get()) {
      JobStatus job = box.client().awaitEnd(id, _ -> {});
      assertThat(job.state()).as("seed %d: %s", SEED, job).isEqualTo(JobState.SUCCEEDED);
      expected.addAll(List.of(id + ".0.1", id + ".1.1"));
    }
    assertThat(expected).isNotEmpty();
    assertThat(Files.readAllLines(box.file("ran")))
        .as("seed %d", SEED)
        .containsExactlyInAnyOrderElementsOf(expected);
    box.write("go", "");
    assertThat(box.client().awaitEnd(steady, _ -> {}).state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(box.awaitLine("steady")).isEqualTo(Long.toString(steadyPid));
  }

  @Test
  void aTaskThatEndsWhileTheyAreDownReachesItsWaitingRunWithItsTrueCode() throws Exception {
    Running up = box.up();
    Running run =
        box.allot(
            "run",
            "sh",
            "-c",
            "echo $$ > pid; echo before; until [ -e go ]; do sleep 0.05; done; echo after; exit"
                + " 42");
    run.says("before");
    long pid = Long.parseLong(box.awaitLine("pid"));

    up.signal("KILL").exits(137);
    box.allot("jobs").exits(1).says("no server is running");
    box.write("go", "");
    Sandbox.await().until(() -> !Sandbox.isRunning(pid));
    run.says("waiting for it to come back");
    box.up();

    assertThat(run.exits(42).out()).isEqualTo("before\nafter\n");
  }

  @Test
  void ctrlCLeavesTasksRunningAndARestartKeepsTheQueues() throws Exception {
    box.write("queues.yaml", "queues: {team: {}}");
    Running up = box.up("--config", "queues.yaml");
    String id = box.submit("echo $$ > pid; sleep 600", "queue: team");
    long pid = Long.parseLong(box.awaitLine("pid"));

    up.signal("INT").exits(0).says("1 task still running");
    box.up();

    assertThat(Sandbox.isRunning(pid)).isTrue();
    assertThat(box.client().queueFile().get("queues").fieldNames())
        .toIterable()
        .containsExactly("team");
    assertThat(box.allot("cancel", "--wait", id).result()).isEqualTo("job " + id + " cancelled");
    assertThat(Sandbox.isRunning(pid)).isFalse();
  }

  @Test
  void aSeparateAgentKeepsItsTokenFromTasksAndItsTasksThroughAKill() throws Exception {
    box.server();
    Map<String, String> secrets =
        Map.of(
            "ALLOT_TOKEN",
            box.allot("token", "create", "--role", "agent").result(),
            "AGENT_SECRET",
            "hunter2");
    String[] agent = {
      "agent", "--server", box.endpoint().url().toString(), "--name", "far", "--label", "rack=a"
    };
    box.allot(Map.of("ALLOT_TOKEN", "wrong"), agent).exits(1).says("token");
    Running first = box.allot(secrets, agent).says("Joined as far");
    String id =
        box.submit(
            "env > seen; echo > ready; until [ -e go ]; do sleep 0.05; done; exit 3",
            "constraints: {rack: a}");
    box.awaitLine("ready");
    assertThat(box.awaitLine("seen")).contains("ALLOT_NODE=far").doesNotContain(secrets.values());

    first.signal("KILL").exits(137);
    box.write("go", "");
    box.allot(secrets, agent);

    assertThat(box.client().awaitEnd(id, _ -> {}).exitCode()).isEqualTo(3);
  }

  private List<String> submitUntil(AtomicBoolean enough) {
    List<String> ids = new ArrayList<>();
    Client client = box.client();
    while (!enough.get()) {
      ids.add(
          client.patiently(
              () ->
                  box.submit(
                      "echo $ALLOT_JOB_ID.$ALLOT_TASK_INDEX.$ALLOT_ATTEMPT >> ran", "count: 2")));
      // A short backlog keeps launches and exits in flight without making the test long.
      if (ids.size() > 4) {
        client.awaitEnd(ids.get(ids.size() - 5), _ -> {});
      }
    }
    return ids;
  }
}
