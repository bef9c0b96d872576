package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.allot.agent.cgroup.OwnCgroups;
import dev.allot.agent.linux.ProcessInfo;
import dev.allot.agent.storage.StorageConfig;
import dev.allot.agent.supervisor.PortRange;
import dev.allot.agent.supervisor.Thresholds;
import dev.allot.api.agent.Launch;
import dev.allot.api.agent.LogPiece;
import dev.allot.api.agent.Signal;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A real agent and supervisor, with a fake server and a directory for tasks to work in. */
final class TestNode implements AutoCloseable {
  static final NodeSpec SPEC = new NodeSpec("a", Resources.of("cpu", 1000), Map.of());
  static final long MI = 1 << 20;
  static final ToAgent.Grant SMALL = grant(250, 0, false);
  static final long LONG_GRACE = 600_000;

  /** Shell text that waits until {@link #touch} makes the file "go". */
  static final String AWAIT_GO = "until [ -e go ]; do sleep 0.02; done; ";

  final FakeServer server = new FakeServer();
  final Path data;
  final Path work;
  NodeSpec spec = SPEC;
  Gpus gpus = Gpus.NONE;
  boolean usesCgroups = true;
  Thresholds thresholds = Thresholds.DEFAULT;
  StorageConfig storage = StorageConfig.DEFAULT;
  PortRange ports = PortRange.DEFAULT;
  HealthChecks health = HealthChecks.DEFAULT;
  private Agent agent;
  private Process agentProcess;
  private long jobs;
  private long requests;

  TestNode(Path directory) throws IOException {
    data = directory.toRealPath().resolve("data");
    work = Files.createDirectories(directory.toRealPath().resolve("work"));
  }

  static Resources size(long cpu, long mebibytes) {
    return new Resources(Map.of(Resources.CPU, cpu, Resources.MEMORY, mebibytes * MI));
  }

  static ToAgent.Grant grant(long cpu, long mebibytes, boolean revocable) {
    return new ToAgent.Grant(TaskTerms.owner(), true, size(cpu, mebibytes), revocable, List.of());
  }

  /** Shell text that fills so much memory, then writes the file {@code name}, and holds on. */
  static String hold(int mebibytes, String name) {
    return "dd if=/dev/zero bs=%dM count=1 2> /dev/null | { head -c 1 > /dev/null; echo > %s; sleep 600; }"
        .formatted(mebibytes, name);
  }

  static void eventually(Callable<Boolean> condition) {
    await().atMost(FakeServer.PATIENCE).pollInterval(Duration.ofMillis(5)).until(condition);
  }

  static boolean isAlive(long pid) {
    ProcessInfo process = ProcessInfo.of((int) pid);
    return process != null && !process.dead();
  }

  /** The command that runs a class of these tests. */
  static List<String> java(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    // In a user namespace it would call itself root, and take this account for another.
    command.add("-Duser.name=" + TaskTerms.owner());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  Agent open() throws IOException {
    agent =
        Agent.start(
            new AgentConfig(
                data,
                spec,
                null,
                gpus,
                usesCgroups,
                data.resolveSibling("accounts"),
                thresholds,
                storage,
                health,
                ports));
    return agent;
  }

  ToServer.Hello start() throws IOException {
    open().join(List.of(server.url()), FakeServer.TOKEN);
    return server.take(ToServer.Hello.class);
  }

  /** Starts the agent in its own process, in the C locale and with a secret. */
  ToServer.Hello startProcess(String... wrapper) throws IOException {
    List<String> command = new ArrayList<>(List.of(wrapper));
    command.addAll(java(AgentMain.class, data.toString(), server.url().toString()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(Map.of("LC_ALL", "C", "ALLOT_TOKEN", FakeServer.TOKEN));
    agentProcess = builder.redirectOutput(work.resolve("agent.log").toFile()).start();
    return server.take(ToServer.Hello.class);
  }

  Agent agent() {
    return agent;
  }

  long agentPid() {
    return agentProcess.pid();
  }

  void stopAgent() {
    if (agent != null) {
      agent.close();
    }
    if (agentProcess != null) {
      agentProcess.destroyForcibly().onExit().join();
    }
  }

  /** Known by its working directory. */
  List<ProcessHandle> supervisors() {
    return ProcessHandle.allProcesses().filter(this::isSupervisor).toList();
  }

  Launch shell(String script) {
    return new Launch(
        List.of("sh", "-c", script), work.toString(), Map.of(), null, Signal.TERM, false);
  }

  AttemptId nextAttempt() {
    return new AttemptId(++jobs, 0, 1);
  }

  AttemptId run(String script) {
    return run(shell(script));
  }

  AttemptId run(Launch launch) {
    return run(nextAttempt(), launch);
  }

  AttemptId run(AttemptId attempt, Launch launch) {
    return run(attempt, SMALL, launch);
  }

  AttemptId run(AttemptId attempt, ToAgent.Grant grant, Launch launch) {
    server.send(
        new ToAgent.Run(attempt, "name", "queue", 1, false, 0, grant, launch, null, List.of()));
    return attempt;
  }

  AttemptId run(ToAgent.Grant grant, String script) {
    return run(nextAttempt(), grant, shell(script));
  }

  ToServer.Exited exited(AttemptId attempt) {
    return server.take(ToServer.Exited.class, it -> it.attempt().equals(attempt));
  }

  /** This node's cgroups that exist now. */
  List<File> cgroups(ToServer.Hello hello) {
    String prefix = "allot-" + hello.identity().substring(0, 8);
    return OwnCgroups.of(ProcessHandle.current().pid()).values().stream()
        .map(File::new)
        .flatMap(own -> Stream.of(own, own.getParentFile()))
        .flatMap(parent -> Stream.of(parent.listFiles((_, name) -> name.startsWith(prefix))))
        .toList();
  }

  Exit stop(AttemptId attempt, long graceMillis) {
    server.send(new ToAgent.Stop(attempt, graceMillis));
    return exit(attempt);
  }

  Exit exit(AttemptId attempt) {
    return exited(attempt).exit();
  }

  /** Also shows that the supervisor has dealt with everything that was sent before. */
  ToServer.LogChunk read(AttemptId attempt, long cursor, boolean follow) {
    long request = ++requests;
    server.send(new ToAgent.ReadLog(request, attempt, cursor, follow));
    return server.take(ToServer.LogChunk.class, it -> it.request() == request);
  }

  void follow(AttemptId attempt, Consumer<LogPiece> reader) {
    ToServer.LogChunk chunk = null;
    while (chunk == null || chunk.state() != ToServer.LogState.ENDED) {
      chunk = read(attempt, chunk == null ? 0 : chunk.next(), true);
      chunk.pieces().forEach(reader);
    }
  }

  /** The whole log, once the attempt has ended. */
  String log(AttemptId attempt) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    follow(attempt, piece -> all.writeBytes(piece.bytes()));
    return all.toString(UTF_8);
  }

  /** Waits for a task to write a whole line to a file. */
  String line(String name) throws IOException {
    Path file = work.resolve(name);
    eventually(() -> Files.exists(file) && Files.readString(file).endsWith("\n"));
    return Files.readString(file).strip();
  }

  long pid(String name) throws IOException {
    return Long.parseLong(line(name));
  }

  void touch(String name) throws IOException {
    Files.writeString(work.resolve(name), "");
  }

  @Override
  public void close() throws IOException {
    stopAgent();
    server.close();
    Files.deleteIfExists(data.resolve("journal"));
    eventually(() -> supervisors().isEmpty());
  }

  private boolean isSupervisor(ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd")).equals(data);
    } catch (IOException goneOrAnotherUsers) {
      return false;
    }
  }
}
