package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.agent.Podman;
import dev.allot.agent.linux.Account;
import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.client.Services;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import dev.allot.cli.harness.Screen;
import dev.allot.core.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Jobs with an image, which is made from this machine's own programs. */
class ContainersIT {
  private static final String NAME = "localhost/allot-test:1";
  private static final String IMAGE = "image: " + NAME;
  private static final String MAKE_IMAGE =
      """
      set -e
      mkdir -p ../podman/image/tools && cd ../podman
      printf '[storage]\\ndriver="vfs"\\ngraphroot="%s/root"\\nrunroot="%s/run"\\n' $PWD $PWD > storage.conf
      printf '[engine]\\ntmp_dir="%s/tmp"\\nevents_logger="none"\\nlock_type="file"\\n' $PWD > containers.conf
      printf 'cgroup_manager="cgroupfs"\\n[network]\\nnetwork_config_dir="%s/net"\\n' $PWD >> containers.conf
      for program in sh cat sleep stty tail; do
        cp -L /bin/$program image/tools
        cp -L --parents $(ldd /bin/$program | grep -o '/[^ ]*') image
      done
      tar -C image -cf image.tar .
      podman import -q -c ENV=PATH=/tools -c ENTRYPOINT=/absent image.tar localhost/allot-test:1
      """;

  @AutoClose private static Sandbox box;
  private static Client client;

  @BeforeAll
  static void up() throws IOException {
    assumeTrue(
        (Podman.find().isPresent() && Account.isRoot()) || "true".equals(System.getenv("CI")),
        "needs Podman and root");
    box = new Sandbox();
    box.export("CONTAINERS_STORAGE_CONF", box.file("../podman/storage.conf").toString());
    box.export("CONTAINERS_CONF", box.file("../podman/containers.conf").toString());
    box.shell(MAKE_IMAGE).exits(0);
    box.write("queues.yaml", "preemption: {grace: 2s}\nqueues: {default: {}}");
    box.up("--config", "queues.yaml");
    client = box.client();
  }

  @AfterEach
  void nothingIsLeftBehind() throws IOException {
    box.cancelEverything();
    String files = "find " + box.data() + " -path '*/containers/*'";
    Sandbox.await().untilAsserted(() -> assertThat(box.shell(files).result()).isEmpty());
    assertThat(box.shell("podman ps -aq --external").result()).isEmpty();
    assertThat(box.shell("runc list; crun list; true").result())
        .doesNotContain(box.data().getParent().toString());
  }

  @Test
  void aServiceGetsItsPortAndIsCheckedInside() throws IOException {
    String id =
        box.submit(
            "echo $ALLOT_PORT_HTTP > port; exec sleep 600",
            IMAGE,
            "kind: service",
            "ports: http",
            "retry_backoff: 5m",
            "health: {command: [sh, -c, 'test -e /tools/sh -a ! -e sick || { echo $ALLOT_PORT_HTTP;"
                + " exit 3; }'], interval: 1s, timeout: 1m, failures: 1}");
    Services services = new Services(client);
    Sandbox.await().until(() -> !services.addressesOf(id, Query.NONE).addresses().isEmpty());
    String port = box.awaitLine("port");
    assertThat(services.addressesOf(id, Query.NONE).addresses().getFirst().hostAndPort())
        .endsWith(":" + port);

    box.write("sick", "");
    Sandbox.await()
        .untilAsserted(
            () ->
                assertThat(client.attempts(id, Query.NONE).attempts().getFirst().detail())
                    .endsWith("it exited with 3: " + port));
  }

  @Test
  void aVolumeWrittenInAContainerIsThereForTheNextTaskAndForExec() throws IOException {
    box.allot("volume", "create", "shared", "--size", "16Mi").exits(0);
    box.allot("run", "--image", NAME, "--volume", "shared:v", "sh", "-c", "echo kept > v/note")
        .exits(0);
    String job =
        box.allot("submit", "--volume", "shared:v", "sh", "-c", "echo up > up; sleep 600").result();
    box.awaitLine("up");

    assertThat(box.allot("exec", job, "--", "cat", "v/note").result()).isEqualTo("kept");
  }

  @Test
  void aTaskHasTheImagesProgramsAndTheJobsDirectoryVariablesAndCode() throws IOException {
    Files.createDirectory(box.file("a,b:c"));
    String script =
        "echo \"$PATH|$PLAIN|$LINES_|$HOME|$TOOL_HOME\"; echo made > made; echo oops >&2;"
            + " echo > $ALLOT_CHECKPOINT_FILE; exit 3";
    Map<String, String> variables =
        Map.of("PLAIN", " a \"b\" ", "LINES_", "one\ntwo", "TOOL_HOME", "/opt/tool");

    Running run =
        box.allot(
            variables,
            "run",
            "--image",
            NAME,
            "--directory",
            "a,b:c",
            "-e",
            "HOME=/x",
            "sh",
            "-c",
            script);

    assertThat(run.exits(3).out()).isEqualTo("/tools| a \"b\" |one\ntwo|/x|\n");
    assertThat(run.err()).isEqualTo("oops\n");
    assertThat(box.awaitLine("a,b:c/made")).isEqualTo("made");
    assertThat(client.events(Query.NONE).events()).anyMatch(it -> it.type().equals("checkpointed"));
  }

  @Test
  void aChildKeepsItsGraceWhenItsShellDiesAndOneThatIgnoresTheNoticeIsKilled() throws IOException {
    String saver =
        box.submit(
            "(trap 'sleep .3; echo saved >> saved; exit' TERM; echo > saver; while :; do sleep .1;"
                + " done) & wait",
            IMAGE,
            "grace: 1m");
    String deaf = box.submit("trap '' TERM; echo > deaf; sleep 600", IMAGE);
    box.awaitLine("saver");
    box.awaitLine("deaf");

    client.cancel(saver);
    client.cancel(deaf);

    assertThat(codeOf(saver)).isEqualTo(143);
    assertThat(box.file("saved")).hasContent("saved");
    assertThat(codeOf(deaf)).isEqualTo(137);
  }

  @Test
  void theMemoryLimitHoldsInside() {
    assumeTrue(client.nodes().nodes().getFirst().isolation() != Isolation.WATCHED, "needs cgroups");
    String id = box.submit("tail /dev/zero", IMAGE, "resources: {cpu: 1, memory: 128Mi}");

    JobStatus job = client.awaitEnd(id, _ -> {});

    assertThat(job.exitCode()).isEqualTo(137);
    assertThat(job.detail()).contains("out of memory", "128Mi");
  }

  @Test
  void aGangKnowsItsMaster() throws IOException {
    String script = "echo $WORLD_SIZE $MASTER_ADDR:$MASTER_PORT > rank.$RANK";

    box.submit(script, IMAGE, "count: 2", "gang: true", "resources: {cpu: 1}");

    assertThat(box.awaitLine("rank.0")).matches("2 .+:\\d+").isEqualTo(box.awaitLine("rank.1"));
  }

  @Test
  void terminalsAreInsideAndNoValueIsOnACommandLine() throws IOException {
    String id = box.submit("sleep 600", IMAGE, "env: {SECRET: swordfish}");
    client.awaitStart(id);

    Running exec = box.shell("echo hi | $ALLOT exec " + id + " -- sh -c 'cat; echo $PATH $SECRET'");

    assertThat(exec.result()).isEqualTo("hi\n/tools swordfish");
    assertThat(box.processes())
        .noneMatch(process -> process.info().commandLine().orElse("").contains("swordfish"));
    Screen screen = new Screen(box, "run --pty --image " + NAME + " -e 'PS1=ready> ' -- sh");
    screen.shows("ready> ").type("echo $PATH $(stty size)\r").shows("/tools 30 100");
    screen.type("exit 6\r").endsWith(6);
  }

  @Test
  void theNextSupervisorRemovesTheContainerOfAKilledOne() throws IOException {
    String id = box.submit("echo > stray; sleep 6001", IMAGE, "requeue: false");
    box.awaitLine("stray");

    box.processes().stream()
        .filter(process -> process.info().commandLine().orElse("").contains("supervisor.jar"))
        .forEach(ProcessHandle::destroyForcibly);

    assertThat(client.awaitEnd(id, _ -> {}).state()).isEqualTo(JobState.FAILED);
    assertThat(box.processes())
        .noneMatch(process -> process.info().commandLine().orElse("").endsWith("sleep 6001"));
  }

  @Test
  void aMissingImageAndAClusterWithoutPodmanAreExplained() throws IOException {
    box.allot("run", "--image", "localhost/absent", "true").exits(125).says("image not known");
    try (Sandbox plain = new Sandbox()) {
      plain.up("--label", "podman=false");

      String id = plain.submit("true", IMAGE);

      assertThat(plain.client().why(id).toString()).contains("lacks the label podman=true");
    }
  }

  private static Integer codeOf(String id) {
    client.awaitEnd(id, _ -> {});
    return client.attempts(id, Query.NONE).attempts().getFirst().exitCode();
  }
}
