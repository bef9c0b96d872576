package dev.allot.cli.faults;

import dev.allot.agent.supervisor.Convergence;
import dev.allot.agent.supervisor.Membership;
import dev.allot.agent.supervisor.Report;
import dev.allot.agent.supervisor.Request;
import dev.allot.agent.supervisor.Terms;
import dev.allot.agent.supervisor.Workspace;
import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.service.Serving;
import java.nio.file.Path;
import java.util.List;

/** Dials the servers, and translates between them and the supervisor. It keeps no state. */
final class VirtualAgent extends Party {
  private static final Terms TERMS =
      new Terms(null, new Workspace(Path.of("/")), false, List.of(), "");

  private final VirtualMachine machine;
  private final List<VirtualServer> servers;
  private Connection connection;
  private boolean welcomed;
  private int tries;

  VirtualAgent(VirtualMachine machine, List<VirtualServer> servers) {
    super(machine.world);
    this.machine = machine;
    this.servers = servers;
  }

  void crash(long millis) {
    kill();
    world.after(
        millis,
        () -> {
          if (machine.isUp()) {
            start();
          }
        });
  }

  @Override
  void started() {
    dial();
    every(
        Protocol.HEARTBEAT_MILLIS,
        () -> {
          if (connection != null && connection.down.isSilent()) {
            hangUp(connection);
          } else {
            say(new ToServer.Heartbeat());
          }
        });
  }

  @Override
  void died() {
    disconnect();
  }

  void hangUp(Connection which) {
    if (which.equals(connection)) {
      disconnect();
      after(world.between(25, 1500), this::dial);
    }
  }

  void say(ToServer message) {
    if (welcomed) {
      connection.up.send(message);
    }
  }

  void tell(List<Report> reports) {
    if (isUp() && !reports.isEmpty()) {
      after(0, () -> reports.forEach(report -> say(translate(report))));
    }
  }

  void receive(Connection from, ToAgent message) {
    if (!from.equals(connection)) {
      return;
    }
    switch (message) {
      case ToAgent.Welcome welcome when machine.disk.membership().obeys(welcome.epoch()) -> {
        welcomed = true;
        machine.join(new Request.Joined(welcome.cluster(), welcome.epoch()));
      }
      case ToAgent.Welcome _ -> hangUp(from);
      case ToAgent.Removed _ -> crash(world.outage());
      case ToAgent.Run run -> machine.handle(it -> start(it, run));
      case ToAgent.Stop stop ->
          machine.handle(it -> it.stop(new Request.Stop(stop.attempt(), stop.graceMillis())));
      case ToAgent.Acknowledged done -> machine.handle(it -> it.forget(done.attempt()));
      case ToAgent.Heartbeat _ -> {}
      default -> throw new AssertionError(message);
    }
  }

  private void dial() {
    VirtualServer server = servers.get(tries++ % servers.size());
    if (!server.isUp()) {
      after(world.between(25, 1500), this::dial);
      return;
    }
    Membership node = machine.disk.membership();
    connection = new Connection(this, server);
    connection.up.send(
        new ToServer.Hello(
            Protocol.VERSION,
            machine.spec,
            Isolation.WATCHED,
            node.identity(),
            node.secret(),
            node.cluster().isEmpty() ? null : node.cluster(),
            machine.spec.name(),
            world.bug == Bug.HELLO_LISTS_NOTHING ? List.of() : machine.attempts(),
            null));
  }

  private void disconnect() {
    if (connection != null) {
      connection.closeByAgent();
    }
    connection = null;
    welcomed = false;
  }

  /** A virtual task's name says what it does. */
  private static void start(Convergence supervisor, ToAgent.Run run) {
    supervisor.start(
        new Request.Start(
            run.attempt(),
            run.grant().resources().amounts(),
            TERMS,
            List.of(run.jobName().split("-", -1)),
            List.of(),
            "",
            "",
            run.launch().signal().number(),
            false,
            run.gang() != null && run.gang().masterPort() == null,
            null,
            null,
            Serving.NONE,
            run.graceMillis()));
  }

  private static ToServer translate(Report report) {
    return switch (report) {
      case Report.Health it -> new ToServer.Health(it.attempt(), it.healthy());
      case Report.PortChosen it -> new ToServer.MasterPort(it.attempt(), it.port());
      case Report.Checkpointed it -> new ToServer.Checkpointed(it.attempt(), it.savedAt());
      case Report.Ended it -> new ToServer.Exited(it.attempt(), it.exit(), it.usage());
      default -> throw new AssertionError(report);
    };
  }
}
