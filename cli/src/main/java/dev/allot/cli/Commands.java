package dev.allot.cli;

import static java.util.Objects.requireNonNull;

import dev.allot.cli.access.TokenCommand;
import dev.allot.cli.access.UserCommand;
import dev.allot.cli.access.WhoamiCommand;
import dev.allot.cli.cluster.ApplyCommand;
import dev.allot.cli.cluster.EventsCommand;
import dev.allot.cli.cluster.NodesCommand;
import dev.allot.cli.cluster.PreemptionsCommand;
import dev.allot.cli.cluster.QueuesCommand;
import dev.allot.cli.connect.CertificateCommand;
import dev.allot.cli.demo.DemoCommand;
import dev.allot.cli.imports.ImportCommand;
import dev.allot.cli.jobs.CancelCommand;
import dev.allot.cli.jobs.ExecCommand;
import dev.allot.cli.jobs.HoldCommand;
import dev.allot.cli.jobs.JobsCommand;
import dev.allot.cli.jobs.LogsCommand;
import dev.allot.cli.jobs.PriorityCommand;
import dev.allot.cli.jobs.RerunCommand;
import dev.allot.cli.jobs.RunCommand;
import dev.allot.cli.jobs.StatusCommand;
import dev.allot.cli.jobs.SubmitCommand;
import dev.allot.cli.jobs.WaitCommand;
import dev.allot.cli.jobs.WhyCommand;
import dev.allot.cli.nodes.NodeCommand;
import dev.allot.cli.nodes.PreemptCommand;
import dev.allot.cli.serve.AgentCommand;
import dev.allot.cli.serve.ServerCommand;
import dev.allot.cli.serve.UpCommand;
import dev.allot.cli.services.AddressesCommand;
import dev.allot.cli.services.ScaleCommand;
import dev.allot.cli.sim.SimCommand;
import dev.allot.cli.storage.OperationsCommand;
import dev.allot.cli.storage.VolumeCommand;
import dev.allot.cli.store.StoreCommand;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.usage.UsageCommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** The commands by name. A switch loads only the classes of the one that is asked for. */
final class Commands {
  private record Group(String heading, List<String> names) {}

  /** In the order of the overview. */
  private static final List<Group> GROUPS =
      List.of(
          new Group("Try it", List.of("demo", "up")),
          new Group("Run jobs", List.of("run", "submit", "rerun", "exec")),
          new Group("Follow jobs", List.of("jobs", "status", "wait", "logs", "why", "addresses")),
          new Group(
              "Change jobs", List.of("cancel", "hold", "release", "priority", "scale", "preempt")),
          new Group(
              "See the cluster", List.of("queues", "nodes", "usage", "preemptions", "events")),
          new Group("Storage", List.of("volume", "operations")),
          new Group("Plan queues", List.of("apply", "import", "sim")),
          new Group("Operate", List.of("server", "store", "agent", "node")),
          new Group(
              "Access and shell", List.of("user", "token", "whoami", "certificate", "completion")));

  static final List<String> NAMES = names();

  private Commands() {}

  /** The overview's list of commands, under headings. */
  static String overview(CommandLine.Help help) {
    int width = NAMES.stream().mapToInt(String::length).max().orElseThrow();
    StringBuilder text = new StringBuilder();
    for (Group group : GROUPS) {
      text.append('\n').append(group.heading()).append(":\n");
      for (String name : group.names()) {
        String[] description =
            requireNonNull(help.subcommands().get(name)).commandSpec().usageMessage().description();
        text.append("  ")
            .append(name)
            .repeat(' ', width - name.length() + 2)
            .append(description[0])
            .append('\n');
      }
    }
    return text.toString();
  }

  /** Every command's start runs this, so it links no lambda. */
  private static List<String> names() {
    List<String> names = new ArrayList<>();
    for (Group group : GROUPS) {
      names.addAll(group.names());
    }
    return List.copyOf(names);
  }

  static Object create(String name) {
    return switch (name) {
      case "demo" -> new DemoCommand();
      case "up" -> new UpCommand();
      case "run" -> new RunCommand();
      case "submit" -> new SubmitCommand();
      case "exec" -> new ExecCommand();
      case "jobs" -> new JobsCommand();
      case "status" -> new StatusCommand();
      case "wait" -> new WaitCommand();
      case "logs" -> new LogsCommand();
      case "cancel" -> new CancelCommand();
      case "scale" -> new ScaleCommand();
      case "addresses" -> new AddressesCommand();
      case "hold" -> new HoldCommand.Hold();
      case "release" -> new HoldCommand.Release();
      case "priority" -> new PriorityCommand();
      case "rerun" -> new RerunCommand();
      case "usage" -> new UsageCommand();
      case "why" -> new WhyCommand();
      case "queues" -> new QueuesCommand();
      case "nodes" -> new NodesCommand();
      case "preemptions" -> new PreemptionsCommand();
      case "events" -> new EventsCommand();
      case "volume" -> new VolumeCommand();
      case "operations" -> new OperationsCommand();
      case "apply" -> new ApplyCommand();
      case "import" -> new ImportCommand();
      case "node" -> new NodeCommand();
      case "preempt" -> new PreemptCommand();
      case "store" -> new StoreCommand();
      case "sim" -> new SimCommand();
      case "server" -> new ServerCommand();
      case "agent" -> new AgentCommand();
      case "user" -> new UserCommand();
      case "whoami" -> new WhoamiCommand();
      case "certificate" -> new CertificateCommand();
      case "token" -> new TokenCommand();
      case "completion" -> new CompletionCommand();
      default -> throw Failure.badInput(Mistakes.unknownCommand(name, Allot.everything()));
    };
  }
}
