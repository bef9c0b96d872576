package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import dev.allot.core.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code allot run}, and what a task sees of its caller. */
class RunIT {
  @AutoClose private static Sandbox box;

  @BeforeAll
  static void up() throws IOException {
    box = new Sandbox();
    box.up("--isolation", "none");
  }

  @Test
  void keepsTheStreamsApartAndExitsWithTheTasksCode() throws IOException {
    Running run = box.allot("run", "sh", "-c", "printf out; echo err >&2; exit 7").exits(7);
    assertThat(run.out()).isEqualTo("out");
    assertThat(run.err()).contains("err\n").doesNotContain("out");
  }

  @Test
  void largeBinaryOutputArrivesByteForByte() throws IOException {
    byte[] bytes = new byte[24 << 20];
    new Random(1).nextBytes(bytes);
    Path file = Files.write(box.file("random"), bytes);
    assertThat(Files.mismatch(box.allot("run", "cat", "random").exits(0).outFile(), file))
        .isEqualTo(-1);
  }

  @Test
  void argumentsAndDirectoryArriveAsTypedInAnyLocale() throws IOException {
    String script =
        """
        mkdir 'dé jà' && cd 'dé jà' && echo expanded > file
        LC_ALL=C LANG=C WORD=ü $ALLOT run -- sh -c 'printf "%s|" "$@" "${PWD##*/}" $WORD $LC_ALL' \\
          sh 'é 😀' @file '' '${HOME}' '"q"' -- --help '*'
        cd .. && rm -r 'dé jà'
        """;
    assertThat(box.shell(script).result())
        .isEqualTo("é 😀|@file||${HOME}|\"q\"|--|--help|*|dé jà|ü|C|");
  }

  @Test
  void theTaskGetsExactlyTheCallersEnvironmentLessTheToken() throws IOException {
    String script =
        """
        unset LC_ALL CUDA_VISIBLE_DEVICES; export root=mine ALLOT_TOKEN=%s COPY=%1$s
        names() { grep -zv '^\\(ALLOT_[^T]\\|ALLOT_TASK\\|_=\\|SHLVL=\\|USER=\\|LOGNAME=\\)' | sort -z | tr '\\0' '\\n'; }
        diff <(env -0 | names) <($ALLOT run -- env -0 | names) | grep -o '^[<>] [^=]*'
        """
            .formatted(box.endpoint().token());
    assertThat(box.shell(script).result().lines())
        .containsExactlyInAnyOrder("< ALLOT_TOKEN", "< COPY", "> CUDA_VISIBLE_DEVICES");
  }

  @Test
  void linesOfSeveralTasksStayWhole() throws IOException {
    String script =
        "printf a$ALLOT_TASK_INDEX; touch half$ALLOT_TASK_INDEX;"
            + " until [ -e half0 -a -e half1 ]; do sleep 0.05; done; printf b";
    assertThat(box.allot("run", "--count", "2", "--label", "sh", "-c", script).result().lines())
        .containsExactlyInAnyOrder("0: a0b", "1: a1b");
  }

  @Test
  void ctrlCCancelsAndShowsTheTasksLastWords() throws Exception {
    Running run =
        box.allot(
            "run",
            "sh",
            "-c",
            "trap 'echo bye; exit' TERM; echo $ALLOT_JOB_ID ready; sleep 600 & wait");
    run.says("ready").signal("INT").exits(130).says("bye");
    assertThat(box.client().job(run.out().split(" ", 2)[0]).state()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aSecondCtrlCLeavesATaskThatIgnoresItsNotice() throws Exception {
    String script =
        "trap 'echo noticed' TERM; echo $ALLOT_JOB_ID ready; until [ -e go ]; do sleep 0.05; done";
    Running run = box.allot("run", "--cpu", "1", "sh", "-c", script);
    run.says("ready").signal("INT").says("noticed");
    Sandbox.await()
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> run.signal("INT").process().waitFor(Duration.ofSeconds(5)));
    run.exits(130).says("not waiting");
    box.write("go", "");
    String id = run.out().split(" ", 2)[0];
    assertThat(box.client().awaitEnd(id, _ -> {}).state()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aReaderThatLeavesCancelsTheJob() throws IOException {
    String id = box.shell("$ALLOT run -- sh -c 'yes $ALLOT_JOB_ID' | head -1").result();
    assertThat(box.client().awaitEnd(id, _ -> {}).state()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void saysWhyItWaitsAndWhenItIsPreempted() throws IOException {
    String blocker = box.submit("sleep 600", "resources: {cpu: 4}");
    Running run =
        box.allot(
            "run",
            "--cpu",
            "4",
            "sh",
            "-c",
            "echo attempt $ALLOT_ATTEMPT; [ $ALLOT_ATTEMPT = 2 ] || sleep 600");
    assertThat(run.says("is waiting").says("cpu").out()).isEmpty();
    box.client().cancel(blocker);
    run.says("attempt 1");
    String urgent = box.submit("true", "priority: 1");
    assertThat(run.exits(0).out()).isEqualTo("attempt 1\nattempt 2\n");
    assertThat(run.err()).contains("is being preempted for job " + urgent + " (priority)");
  }

  @Test
  void failuresThatAreNotTheTasksOwnAreExplained() throws IOException {
    box.allot("run", "no-such-program").exits(127).says("no-such-program");
    box.allot("run", "--time-limit", "500ms", "sleep", "600").says("time limit");
  }

  @Test
  void aGangsMembersKnowTheirRanksAndReachTheirMaster() throws IOException {
    box.write(
        "Member.java",
        """
        void main() throws Exception {
          int port = Integer.parseInt(System.getenv("MASTER_PORT"));
          int rank = Integer.parseInt(System.getenv("RANK"));
          if (rank == 0) {
            try (var peer = new java.net.ServerSocket(port).accept()) {
              IO.println("heard from " + peer.getInputStream().read() + " of " + System.getenv("WORLD_SIZE"));
            }
            return;
          }
          while (true) {
            try (var master = new java.net.Socket(System.getenv("MASTER_ADDR"), port)) {
              master.getOutputStream().write(rank);
              return;
            } catch (java.net.ConnectException notYet) {
              Thread.sleep(50);
            }
          }
        }
        """);
    String java = System.getProperty("java.home") + "/bin/java";
    assertThat(
            box.allot(
                    "run", "--gang", "--count", "2", java, "-XX:TieredStopAtLevel=1", "Member.java")
                .result())
        .isEqualTo("heard from 1 of 2");
  }
}
