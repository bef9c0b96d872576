package dev.allot.cli.nodes;

import static dev.allot.core.text.Words.count;

import dev.allot.api.client.Maintenance;
import dev.allot.api.format.Fields;
import dev.allot.api.format.Value;
import dev.allot.api.wire.MaintenanceRequest;
import dev.allot.api.wire.NodeRemoved;
import dev.allot.api.wire.NodeStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot node}. */
@Command(
    name = "node",
    description = "Take a machine out of service, and bring it back.",
    subcommands = {
      NodeCommand.Cordon.class,
      NodeCommand.Drain.class,
      NodeCommand.Resume.class,
      NodeCommand.Remove.class
    })
public final class NodeCommand {
  static final class Target {
    @Parameters(paramLabel = "NODE", description = "As 'allot nodes' names it.")
    private String name = "";

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    String name() {
      return Fields.nodeName(Value.of("NODE", name));
    }

    void show(NodeStatus status) {
      Terminal.show(json, status, node -> List.of(NodeWords.sentence(node)));
    }
  }

  static final class Reason {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Shown to every user.")
    private @Nullable String text;

    @Nullable String text() {
      return text == null ? null : MaintenanceRequest.reason(Value.of("--reason", text));
    }
  }

  @Command(name = "cordon", description = "Start nothing new on a node. Its tasks go on.")
  static final class Cordon implements Runnable {
    @Mixin private final Target node = new Target();
    @Mixin private final Reason reason = new Reason();

    @Override
    public void run() {
      String name = node.name();
      String why = reason.text();
      node.show(open().cordon(name, why));
    }
  }

  @Command(
      name = "drain",
      description = "Cordon a node, move its services, and preempt what is left at the deadline.",
      footer = {"", "Example:", "  allot node drain gpu-7 --deadline 2h --reason 'new fan' --wait"})
  static final class Drain implements Runnable {
    private static final Duration POLL_PAUSE = Duration.ofMillis(250);

    @Mixin private final Target node = new Target();
    @Mixin private final Reason reason = new Reason();

    @Option(
        names = "--deadline",
        paramLabel = "TIME",
        description =
            "How long tasks may go on before they get their signal and grace: 0s, 30m or never"
                + " (default: 1h, or that of a drain under way).")
    private @Nullable String deadline;

    @Option(names = "--wait", description = "Return only when the node has no tasks.")
    private boolean await;

    @Override
    public void run() {
      String name = node.name();
      String why = reason.text();
      if (deadline != null) {
        Value.of("--deadline", deadline).durationOrNever();
      }
      Maintenance server = open();
      NodeStatus status = server.drain(name, why, deadline);
      node.show(await ? awaitEmpty(server, status) : status);
    }

    private static NodeStatus awaitEmpty(Maintenance server, NodeStatus first) {
      NodeStatus status = first;
      for (NodeStatus.State told = null; status.tasks() > 0; ) {
        if (status.state() != told) {
          told = status.state();
          Terminal.note(NodeWords.sentence(status));
        }
        LockSupport.parkNanos(POLL_PAUSE.toNanos());
        status = server.node(first.name());
        if (status.reason() == null || status.state() == NodeStatus.State.CORDONED) {
          throw Failure.failed("node " + first.name() + " was resumed before it was empty");
        }
      }
      return status;
    }
  }

  @Command(name = "resume", description = "End a cordon or a drain.")
  static final class Resume implements Runnable {
    @Mixin private final Target node = new Target();

    @Override
    public void run() {
      String name = node.name();
      node.show(open().resume(name));
    }
  }

  @Command(
      name = "remove",
      description = "Say that a node is dead or gone for good, and free its name.",
      footer = {
        "",
        "Its tasks start again elsewhere. If they are in fact still running, they then run twice",
        "until its agent is back: be sure that the machine is off."
      })
  static final class Remove implements Runnable {
    @Mixin private final Target node = new Target();

    @Option(names = "--force", description = "Even if it has volumes, which stay on record.")
    private boolean force;

    @Override
    public void run() {
      String name = node.name();
      Terminal.show(node.json, open().remove(name, force), Remove::lines);
    }

    private static List<String> lines(NodeRemoved removed) {
      List<String> lines = new ArrayList<>();
      lines.add(
          "node %s is removed%s"
              .formatted(
                  removed.name(),
                  removed.tasksLost() == 0
                      ? ""
                      : "; " + count(removed.tasksLost(), "task") + " ended as lost"));
      for (String volume : removed.volumes()) {
        lines.add(
            "volume %1$s waits for the node; 'allot volume destroy --force %1$s' forgets it"
                .formatted(volume));
      }
      return lines;
    }
  }

  private static Maintenance open() {
    return new Maintenance(Connection.open());
  }
}
