package dev.allot.agent;

import static dev.allot.agent.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.allot.agent.supervisor.PortRange;
import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Signal;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.service.HealthCheck;
import dev.allot.api.service.Serving;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ports and health checks on real processes. The test listens on a task's port in its place. */
class ServiceTest {
  private static final long NEVER = 600_000;
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private static TestNode node;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    node = new TestNode(directory);
    node.start();
  }

  @AfterAll
  static void stop() throws IOException {
    node.close();
  }

  @Test
  void aPortIsGivenOnceAndNeverOneInUseAlsoAfterARestart() throws IOException {
    AttemptId first =
        serve("echo $ALLOT_PORT_HTTP ${ALLOT_PORT_OLD-unset} > port; sleep 600", null);
    int port = portOf(first);
    assertThat(node.line("port")).isEqualTo(port + " unset");
    awaitHealth(first, true);

    restartWith(new PortRange(port, port));
    assertThat(portOf(first)).isEqualTo(port);
    assertThat(node.exit(serve("true", null)).detail()).contains("too few of the node's ports");
    node.stop(first, 0);
    node.server.send(new ToAgent.Acknowledged(first));
    try (var _ = new ServerSocket(port, 1, LOOPBACK)) {
      assertThat(node.exit(serve("true", null)).code()).isEqualTo(126);
    }
    AttemptId next = serve("sleep 600", null);
    assertThat(portOf(next)).isEqualTo(port);
    node.stop(next, 0);
    restartWith(PortRange.DEFAULT);
  }

  @Test
  void anHttpCheckFollowsNoRedirectAndASickTaskFailsHoweverItExits() throws IOException {
    AttemptId attempt =
        serve(
            "trap 'exit 0' TERM; echo > trapped; sleep 600 & wait",
            new HealthCheck(
                HealthCheck.Kind.HTTP, "http", "/up?deep", List.of(), 10, NEVER, 3, NEVER));
    AtomicInteger status = new AtomicInteger(503);
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer web =
        HttpServer.create(
            new InetSocketAddress(LOOPBACK, portOf(attempt)),
            0,
            "/",
            exchange -> {
              int answer = status.get();
              asked.add(exchange.getRequestURI() + " " + answer);
              exchange.getResponseHeaders().add("Location", "/elsewhere");
              exchange.sendResponseHeaders(answer, -1);
              exchange.close();
            });
    web.start();
    try {
      node.line("trapped");
      eventually(() -> asked.size() > 3);
      assertThat(node.server.untaken()).doesNotContain(new ToServer.Health(attempt, true));
      awaitHealth(attempt, false);
      status.set(204);
      awaitHealth(attempt, true);
      status.set(302);
      awaitHealth(attempt, false);

      Exit exit = node.exit(attempt);
      assertThat(exit.detail())
          .isEqualTo("its HTTP health check failed 3 times in a row: the status was 302");
      assertThat(exit.code()).isEqualTo(143);
      assertThat(exit.afterSignal()).isFalse();
      assertThat(asked)
          .allMatch(it -> it.startsWith("/up?deep "))
          .filteredOn(it -> it.endsWith("302"))
          .hasSize(3);
    } finally {
      web.stop(0);
    }
  }

  @Test
  void aCheckThatHangsHoldsUpNothingAndIsHungUpOn() throws IOException {
    AttemptId attempt =
        serve(
            "sleep 600",
            new HealthCheck(HealthCheck.Kind.HTTP, "http", "/", List.of(), 10, NEVER, 1, NEVER));
    try (var listener = new ServerSocket(portOf(attempt), 1, LOOPBACK);
        Socket check = listener.accept()) {
      check.setSoTimeout((int) FakeServer.PATIENCE.toMillis());
      assertThat(check.getInputStream().readNBytes(6)).asString().isEqualTo("GET / ");
      assertThat(node.exit(node.run("exit 3")).code()).isEqualTo(3);
      assertThat(node.stop(attempt, 0).afterSignal()).isTrue();
      assertThat(check.getInputStream().readAllBytes()).asString().contains("allot-health");
    }
  }

  @Test
  void checksGoOnWithoutAnAgent() throws IOException {
    AttemptId attempt =
        serve(
            "echo $$ > alone; exec sleep 600",
            new HealthCheck(HealthCheck.Kind.TCP, "http", "", List.of(), 10, NEVER, 2, NEVER));
    long pid = node.pid("alone");
    try (var _ = new ServerSocket(portOf(attempt), 1000, LOOPBACK)) {
      awaitHealth(attempt, true);
      node.stopAgent();
    }
    eventually(() -> !TestNode.isAlive(pid));
    node.start();
    assertThat(node.exit(attempt).detail()).contains("TCP health check failed 2 times", "refused");
  }

  @Test
  void aCommandRunsInsideItsTaskAndLeavesNothingBehind() throws IOException {
    String check =
        "[ ! -e sick ] || { echo no disk >&2; exit 7; }; [ ! -e seen ] || exit 0; "
            + "sleep 600 & echo $! > left; echo $ALLOT_PORT_HTTP $(cat /proc/self/cgroup) > seen";
    AttemptId attempt =
        serve(
            "trap '' TERM; echo $ALLOT_PORT_HTTP $(cat /proc/self/cgroup) > own; sleep 600",
            command(check, NEVER, NEVER));
    awaitHealth(attempt, true);
    assertThat(node.line("seen")).isEqualTo(node.line("own"));
    long left = node.pid("left");
    eventually(() -> !TestNode.isAlive(left));

    node.touch("sick");
    Exit exit = node.exit(attempt);
    assertThat(exit.detail()).endsWith("2 times in a row: it exited with 7: no disk");
    assertThat(exit.code()).isEqualTo(137);
  }

  @Test
  void aTaskThatNeverPassesIsStoppedAfterItsAllowance() {
    assertThat(node.exit(serve("sleep 600", command("sleep 600", 20, 50))).detail())
        .endsWith("it ran out of time");
  }

  private static HealthCheck command(String script, long timeout, long startup) {
    return new HealthCheck(
        HealthCheck.Kind.COMMAND, "", "", List.of("sh", "-c", script), 10, timeout, 2, startup);
  }

  private static AttemptId serve(String script, HealthCheck check) {
    AttemptId attempt = node.nextAttempt();
    Launch launch =
        new Launch(
            List.of("sh", "-c", script),
            node.work.toString(),
            Map.of("ALLOT_PORT_OLD", "1", "ALLOT_PORT_HTTP", "2"),
            null,
            Signal.TERM,
            false,
            null,
            null,
            new Serving(List.of("http"), check));
    long grace = script.startsWith("trap ''") ? 50 : TestNode.LONG_GRACE;
    node.server.send(
        new ToAgent.Run(
            attempt, "web", "q", 1, true, grace, TestNode.SMALL, launch, null, List.of()));
    return attempt;
  }

  private static int portOf(AttemptId attempt) {
    return node.server
        .take(ToServer.Ports.class, it -> it.attempt().equals(attempt))
        .ports()
        .get("http");
  }

  private static void awaitHealth(AttemptId attempt, boolean healthy) {
    node.server.take(ToServer.Health.class, new ToServer.Health(attempt, healthy)::equals);
  }

  private static void restartWith(PortRange range) throws IOException {
    node.stopAgent();
    node.ports = range;
    node.start();
  }
}
