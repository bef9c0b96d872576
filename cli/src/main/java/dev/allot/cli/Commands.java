package dev.allot.cli;

import dev.allot.api.format.Texts;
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
import dev.allot.cli.jobs.JobsCommand;
import dev.allot.cli.jobs.LogsCommand;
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
import dev.allot.core.text.Suggestions;
import java.util.List;

/** The commands by name. A switch loads only the classes of the one that is asked for. */
final class Commands {
  /** In the order of the overview. */
  static final List<String> NAMES =
      List.of(
          "demo",
          "up",
          "run",
          "submit",
          "exec",
          "jobs",
          "status",
          "wait",
          "logs",
          "cancel",
          "scale",
          "addresses",
          "preempt",
          "why",
          "queues",
          "nodes",
          "node",
          "preemptions",
          "events",
          "volume",
          "operations",
          "apply",
          "import",
          "sim",
          "server",
          "store",
          "agent",
          "user",
          "token",
          "whoami",
          "certificate",
          "completion");

  private Commands() {}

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
      default ->
          throw Failure.badInput(
              "unknown command "
                  + Texts.quote(name)
                  + "; "
                  + Suggestions.nearest(name, NAMES)
                      .map(meant -> "did you mean '" + meant + "'?")
                      .orElse("see 'allot --help'"));
    };
  }
}
