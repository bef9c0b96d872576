package dev.allot.agent;

import dev.allot.agent.linux.Account;
import dev.allot.agent.linux.KernelFile;
import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.PortRange;
import dev.allot.agent.supervisor.Report;
import dev.allot.agent.supervisor.Request;
import dev.allot.agent.supervisor.Terms;
import dev.allot.agent.supervisor.Thresholds;
import dev.allot.agent.supervisor.Workspace;
import dev.allot.api.service.Serving;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.resource.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * What {@code tools/check-cgroup-v2} runs in its guest. It drives a supervisor directly, since an
 * emulated processor would take many minutes to start JUnit and a server.
 */
final class CgroupV2Check {
  private static final long MI = 1 << 20;
  private static final long PATIENCE_MILLIS = 90_000;
  private static final String OWN = "cd /sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup); ";

  private final String unit;
  private final Path work = Files.createTempDirectory("work");
  private final DataDirectory data = DataDirectory.claim(Files.createTempDirectory("data"));
  private final Queue<Report> reports = new ConcurrentLinkedQueue<>();
  private final SupervisorLink supervisor = SupervisorLink.open(data, new SupervisorProcess(data));
  private long jobs;

  private CgroupV2Check(String unit) throws IOException {
    this.unit = unit;
    supervisor.listen(reports::addAll);
  }

  public static void main(String[] args) throws Exception {
    System.out.println("as " + TaskTerms.owner());
    CgroupV2Check check = new CgroupV2Check(args[0]);
    check.limits();
    check.corrections();
    if (Account.isRoot()) {
      check.devicesAndAccounts();
    }
    check.expect("cgroups left", "\\[allot-agent]", check::cgroups);
    check.supervisor.close();
  }

  private void limits() throws InterruptedException {
    var size = new Resources(Map.of(Resources.CPU, 1000L, Resources.MEMORY, 400 * MI));
    long self = ProcessHandle.current().pid();
    supervisor.send(
        List.of(new Request.Configure(self, size, true, Thresholds.DEFAULT, PortRange.DEFAULT)));
    CompletableFuture<Report.Snapshot> snapshot = new CompletableFuture<>();
    supervisor.describe(snapshot::complete);
    expect("isolation", "CGROUP_V2", () -> snapshot.join().isolation());

    run(
        64,
        false,
        OWN + "echo $PWD $(cat memory.max memory.swap.max cpu.weight pids.max) > $OLDPWD/limits");
    expect("limits", unit + "/allot-\\S+-1.0.1 67108864 0 50 \\d+", () -> file("limits"));

    AttemptId greedy = run(32, false, "sleep 600 & " + hold(64));
    expect("too much memory", "out of memory: .* 32Mi .* 32Mi", () -> exit(greedy).detail());

    AttemptId deaf =
        run(
            64,
            false,
            "(setsid env -i sh -c 'trap \"\" TERM; echo $$ > daemon; sleep 600' &); sleep 600");
    expect("a daemon", "\\d+", () -> file("daemon"));
    supervisor.send(List.of(new Request.Stop(deaf, 200)));
    expect("its task", "killed when its grace ran out", () -> exit(deaf).detail());
    expect("it lives on", "false", () -> new File("/proc/" + file("daemon")).exists());
  }

  private void corrections() throws InterruptedException {
    AttemptId lent = run(200, true, "(" + OWN + "pwd) > lent; " + hold(150));
    expect("a revocable task's cpu.idle", "1", () -> read(file("lent") + "/cpu.idle"));
    AttemptId crowd = run(32, false, "while :; do :; done & while :; do :; done");
    expect("frozen while another stalls", "1", () -> read(file("lent") + "/cgroup.freeze"));
    supervisor.send(List.of(new Request.Stop(crowd, 0)));
    expect("frozen afterwards", "0", () -> read(file("lent") + "/cgroup.freeze"));

    AttemptId owner = run(400, false, hold(250));
    expect("eviction", "tasks used .* 400Mi of memory", () -> exit(lent).eviction());
    supervisor.send(List.of(new Request.Stop(owner, 10_000)));
    expect("the owner's code at a later stop", "143", () -> exit(owner).code());
  }

  private void devicesAndAccounts() throws IOException, InterruptedException {
    String probe = "for n in 0 1 2 255; do mknod gpu$n c 195 $n && printf $n,; done > allowed";
    run(32, new Terms(null, data.workspace(), false, List.of(0, 2), ""), work.toString(), probe);
    expect("devices allowed with 0 and 2 denied", "1,255,", () -> file("allowed"));

    var ada =
        new Terms(
            Account.find("ada"), new Workspace(Path.of("/tmp/node/1000")), false, List.of(), "");
    run(32, ada, "", "echo $(id -un) $(cat /proc/self/cgroup) > /tmp/who");
    expect("another account", "ada 0::/root.service/allot-.*", () -> read("/tmp/who"));
  }

  private AttemptId run(long mebibytes, boolean revocable, String script) {
    Terms terms = new Terms(null, data.workspace(), revocable, List.of(), "");
    return run(mebibytes, terms, work.toString(), script);
  }

  private AttemptId run(long mebibytes, Terms terms, String directory, String script) {
    AttemptId attempt = new AttemptId(++jobs, 0, 1);
    var size = Map.of(Resources.CPU, 500L, Resources.MEMORY, mebibytes * MI);
    List<String> command = List.of("sh", "-c", script);
    supervisor.send(
        List.of(
            new Request.Start(
                attempt,
                size,
                terms,
                command,
                List.of("PATH=/bin"),
                directory,
                "",
                15,
                false,
                false,
                null,
                null,
                Serving.NONE,
                0)));
    return attempt;
  }

  private static String hold(int mebibytes) {
    return "dd if=/dev/zero bs=" + mebibytes + "M count=1 iflag=fullblock | sleep 600";
  }

  private Exit exit(AttemptId attempt) {
    for (Report report : reports) {
      if (report instanceof Report.Ended ended && ended.attempt().equals(attempt)) {
        return ended.exit();
      }
    }
    return new Exit(null, false, 0, "it still runs");
  }

  private String file(String name) {
    return read(work + "/" + name);
  }

  private static String read(String path) {
    return KernelFile.read(path).strip();
  }

  private List<String> cgroups() {
    return List.of(new File(unit).list((_, name) -> name.startsWith("allot")));
  }

  private void expect(String what, String pattern, Supplier<Object> probe)
      throws InterruptedException {
    long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
    String seen = String.valueOf(probe.get());
    while (!Pattern.matches(pattern, seen)) {
      if (System.currentTimeMillis() > deadline) {
        throw new AssertionError(
            what + ": " + seen + "; " + reports + read(data.root() + "/supervisor.log"));
      }
      Thread.sleep(250);
      seen = String.valueOf(probe.get());
    }
    System.out.println("  " + what + ": " + seen);
  }
}
