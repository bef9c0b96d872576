package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.client.ApiException;
import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.client.Query;
import dev.allot.api.client.RemoteTerminal;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.TokenRequest;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import dev.allot.cli.harness.Screen;
import dev.allot.core.job.JobState;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code run --pty} and {@code exec}, on real terminals. */
class InteractiveIT {
  private static final String SHELL = "env 'PS1=ready> ' bash --norc +o history";

  @AutoClose private static Sandbox box;
  private static Running up;
  private static Client client;

  @BeforeAll
  static void up() throws IOException {
    box = new Sandbox();
    box.write(
        "queues.yaml",
        "preemption: {grace: 2s}\nqueues: {default: {}, owner: {guarantee: {cpu: 2}}}");
    up = box.up("--config", "queues.yaml");
    client = box.client();
  }

  @AfterEach
  void emptyTheMachine() {
    box.cancelEverything();
  }

  @Test
  void aShellHasJobControlAndItsWindowOutlivesTheServerAndLeavesNoKeysBehind() throws Exception {
    Screen screen = new Screen(box, "run --pty -- " + SHELL).shows("ready> ");

    screen.type("echo $TERM $(stty size); kept=open-sesame\r").shows("vt100 30 100");
    screen.type("sh -c 'echo $((6*7)) asleep; exec sleep 600'\r").shows("42 asleep");
    screen.type("\u001a").shows("Stopped");
    screen.type("kill -9 %1; sh -c 'echo $((7*7)) asleep; exec sleep 600'\r").shows("49 asleep");
    screen.type("\u0003").shows("^C").type("echo code $?\r").shows("code 130");
    screen.resize(40, 120);
    screen.type("until [ \"$(stty size)\" = '40 120' ]; do sleep .02; done; echo $((8*8)) wide\r");
    screen.shows("64 wide");
    up.signal("KILL").exits(137);
    screen.shows("waiting for it");
    up = box.up();
    screen.shows("connected again").type("echo ${kept}!\r").shows("open-sesame!");
    screen.type("exit 7\r").endsWith(7);

    box.shell("grep -rl -D skip open-sesame " + box.data()).exits(1);
  }

  @Test
  void aPreemptedUserIsToldForWhomAndHowLongAndIsNotQueuedAgain() throws IOException {
    Screen screen = new Screen(box, "run --pty --cpu 4 -- " + SHELL).shows("ready> ");

    String owner = box.submit("true", "name: urgent", "queue: owner", "resources: {cpu: 2}");

    screen.shows("is being preempted for job " + owner).shows("urgent in owner; it has 2");
    screen.endsWith(1);
    String victim = Long.toString(Long.parseLong(owner) - 1);
    assertThat(client.attempts(victim, Query.NONE).attempts()).hasSize(1);
    assertThat(client.job(victim).finished()).isTrue();
  }

  @Test
  void aTerminalTakesPipedInputToItsEnd() throws IOException {
    Running run = box.shell("printf 'one\\ntwo' | $ALLOT run --pty -- sh -c 'tty; cat; exit 3'");

    assertThat(run.exits(3).out()).matches("/dev/pts/\\d+\none\ntwo");
    box.allot("run", "--pty", "--", "absent").exits(127).says("not found");
  }

  @Test
  void aJobWhoseUserNeverComesGivesItsRoomBack() {
    String id = box.submit("sleep 600", "pty: {patience: 1s}");

    JobStatus job = client.awaitEnd(id, _ -> {});

    assertThat(job.state()).isEqualTo(JobState.FAILED);
    assertThat(job.detail()).contains("nobody was at its terminal");
  }

  @Test
  void execPassesPipesByteForByteInTheTasksSurroundings() throws IOException {
    String id =
        box.submit(
            "cat /proc/self/cgroup > cgroup.$ALLOT_TASK_INDEX; echo > up.$ALLOT_TASK_INDEX; sleep"
                + " 600",
            "count: 2",
            "resources: {cpu: 1}",
            "env: {COLOUR: teal}");
    box.awaitLine("up.1");

    Running exec =
        box.shell(
            """
            head -c 3000000 /dev/urandom > noise
            $ALLOT exec %s --task 1 -- sh -c '
              cat; cmp /proc/self/cgroup cgroup.1 && echo $COLOUR $ALLOT_TASK_INDEX >&2; exit 5
            ' < noise > copy
            echo $?; cmp noise copy
            """
                .formatted(id));

    assertThat(exec.result()).isEqualTo("5");
    assertThat(exec.err()).isEqualTo("teal 1\n");
    box.allot("exec", id, "--", "absent").exits(127).says("not found on the task's PATH");
  }

  @Test
  void execGetsCtrlCAndEndsWithItsTask() throws Exception {
    String id = box.submit("echo > began; until [ -e done ]; do sleep .02; done");
    box.awaitLine("began");
    String waiter = "trap 'exit 9' INT; echo waiting; while :; do sleep .1; done";
    box.allot("exec", id, "--", "sh", "-c", waiter).says("waiting").signal("INT").exits(9);
    Screen screen = new Screen(box, "exec " + id + " -- " + SHELL).shows("ready> ");
    screen.type("trap '' TERM HUP; echo $$ > guest; touch done\r");

    JobStatus job = client.awaitEnd(id, _ -> {});

    assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(Sandbox.isRunning(Long.parseLong(box.awaitLine("guest")))).isFalse();
    screen.endsWith(137);
    assertThatThrownBy(() -> open(client, id, "true")).hasMessageContaining("is not running");
  }

  @Test
  void callsAreSafeToRepeatAndUnreadOutputHoldsTheCommandBack() throws IOException {
    String id = box.submit("sleep 600");
    client.awaitStart(id);
    RemoteTerminal terminal = open(client, id, "echo $$ > flood; head -c 4; exec yes");

    terminal.call(new TerminalCall.Write(0, "ab".getBytes(UTF_8), false));
    terminal.call(new TerminalCall.Write(0, "abcd".getBytes(UTF_8), false));
    byte[] first = terminal.call(new TerminalCall.Read(0)).stdout();

    assertThat(terminal.call(new TerminalCall.Read(0)).stdout()).isEqualTo(first);
    byte[] second = terminal.call(new TerminalCall.Read(1)).stdout();
    assertThat(new String(first, UTF_8) + new String(second, UTF_8)).startsWith("abcd");
    assertThat(terminal.call(new TerminalCall.Read(2)).stdout().length).isLessThan(257 << 10);
    terminal.call(new TerminalCall.Close());
    long pid = Long.parseLong(box.awaitLine("flood"));
    Sandbox.await().until(() -> !Sandbox.isRunning(pid));
    assertThat(client.job(id).state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void anAgentsTokenOpensNoTerminal() {
    Endpoint asAgent =
        new Endpoint(box.endpoint().url(), client.createToken(TokenRequest.of(Role.AGENT)).token());

    assertThatThrownBy(() -> open(new Client(() -> asAgent, _ -> {}), "1", "true"))
        .isInstanceOfSatisfying(
            ApiException.class, e -> assertThat(e.problem().status()).isEqualTo(403));
  }

  private static RemoteTerminal open(Client as, String job, String script) {
    return RemoteTerminal.open(
        as, job, 0, new TerminalCall.Open(List.of("sh", "-c", script), null, null));
  }
}
