package dev.allot.cli.jobs;

import dev.allot.api.agent.Launch;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.api.terminal.Pty;
import dev.allot.cli.slurm.BatchScript;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * A job from the command line. Options are laid over the file's fields as text, so one reader
 * checks both, and each error names the option or the line that it came from.
 */
final class JobOptions {
  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A job file, or - for standard input. Options override its fields.")
  private @Nullable Path file;

  @Option(names = "--name", paramLabel = "NAME", description = "Default: the program's name.")
  private @Nullable String name;

  @Option(
      names = {"-q", "--queue"},
      paramLabel = "QUEUE",
      description = "Default: default.")
  private @Nullable String queue;

  @Mixin private final PlacementOptions placement = new PlacementOptions();
  @Mixin private final LifecycleOptions lifecycle = new LifecycleOptions();
  @Mixin private final LaunchOptions launch = new LaunchOptions();
  @Mixin private final ServingOptions serving = new ServingOptions();

  @Parameters(
      paramLabel = "COMMAND",
      description = "A program and its arguments. No shell reads them.")
  private List<String> command = new ArrayList<>();

  private @Nullable Pty pty;
  private @Nullable BatchScript script;

  /** What follows the program's name is the program's, even without {@code --}. */
  @Spec(Spec.Target.MIXEE)
  void stopAtTheCommand(CommandSpec spec) {
    spec.parser().stopAtPositional(true);
  }

  /** Makes the job interactive, on a terminal like this. */
  void setPty(Pty wanted) {
    pty = wanted;
  }

  /** If the command is a batch script, its directives take a job file's place. */
  void readScript(List<String> moreDirectives) {
    if (file == null && !command.isEmpty()) {
      script =
          BatchScript.find(command, moreDirectives, placement.resourcesOver(Mapping.empty()))
              .orElse(null);
    }
    if (script != null) {
      Terminal.warn(script.warnings());
    } else if (!moreDirectives.isEmpty()) {
      throw Failure.badInput("--sbatch needs a script, as in 'allot submit --sbatch=-a1-4 job.sh'");
    }
  }

  /** The whole job but for the caller's environment; see {@link #inheriting}. */
  InputFile input() {
    if (file == null && command.isEmpty()) {
      throw Failure.badInput(
          "nothing to run; put a command after '--', or name a job file with -f");
    }
    if (file == null && command.size() == 1 && command.getFirst().matches(".*\\.(ya?ml|json)")) {
      throw Failure.badInput("that looks like a job file; write -f " + command.getFirst());
    }
    InputFile given =
        file != null
            ? InputFile.read(file, JobFile.MAX_BYTES)
            : new InputFile("", script == null ? Mapping.empty() : script.fields());
    return new InputFile(given.name(), given.checked(() -> overlay(given.content())));
  }

  /** Reads and checks what {@link #input} gave. A script goes into the job here. */
  JobFile read(InputFile input) {
    JobFile job = input.checked(() -> JobFile.read(input.content(), ""));
    BatchScript batch = script;
    return batch == null
        ? job
        : input.checked(() -> launching(job, batch.command(), batch.variables(job), false));
  }

  /** The job to send. No variable of the caller's that holds {@code token} goes with it. */
  JobFile inheriting(JobFile job, String token, boolean attached) {
    Map<String, String> inherited = launch.inherited(token, job.launch().image() != null);
    if (script != null) {
      inherited.keySet().removeIf(script::withholds);
    }
    return launching(job, job.launch().command(), inherited, attached);
  }

  /** The job's own variables win over those {@code beneath}. */
  private static JobFile launching(
      JobFile job, List<String> command, Map<String, String> beneath, boolean attached) {
    Launch given = job.launch();
    Map<String, String> environment = new HashMap<>(beneath);
    environment.putAll(given.environment());
    return new JobFile(
        job.spec(),
        new Launch(
            command,
            given.directory(),
            environment,
            given.output(),
            given.signal(),
            attached,
            given.image(),
            given.interactive(),
            given.serving()),
        job.volumes());
  }

  private Mapping overlay(Mapping given) {
    Mapping job = command.isEmpty() ? given : given.with("command", Value.of("command", command));
    job = set(set(job, "name", name), "queue", queue);
    if (pty != null) {
      Mapping size = set(set(Mapping.empty(), "rows", pty.rows()), "columns", pty.columns());
      job = job.with("pty", set(size, "plain", pty.plain()));
    }
    return serving.over(launch.over(lifecycle.over(placement.over(job))));
  }

  static Mapping section(Mapping job, String key) {
    return job.get(key).map(Value::mapping).orElse(Mapping.empty());
  }

  static Mapping set(Mapping mapping, String key, @Nullable Object option) {
    return option == null
        ? mapping
        : mapping.with(key, Value.of("--" + key.replace('_', '-'), option.toString()));
  }
}
