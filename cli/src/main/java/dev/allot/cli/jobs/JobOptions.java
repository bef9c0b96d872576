package dev.allot.cli.jobs;

import dev.allot.api.agent.Launch;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.JobVolume;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.api.terminal.Pty;
import dev.allot.cli.connect.Caller;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Pairs;
import dev.allot.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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

  @Option(names = "--cpu", paramLabel = "CORES", description = "Per task, such as 2 or 0.5.")
  private @Nullable String cpu;

  @Option(names = "--memory", paramLabel = "SIZE", description = "Per task, such as 512Mi or 8Gi.")
  private @Nullable String memory;

  @Option(names = "--gpu", paramLabel = "N", description = "Per task.")
  private @Nullable String gpu;

  @Option(
      names = "--resources",
      split = ",",
      paramLabel = "NAME=AMOUNT",
      hideParamSyntax = true,
      description =
          "Any resources, such as cpu=2,licence=1. A job that names none gets its queue's"
              + " defaults.")
  private List<String> resources = new ArrayList<>();

  @Option(names = "--count", paramLabel = "N", description = "How many tasks (default: 1).")
  private @Nullable String count;

  @Option(names = "--gang", description = "Start and preempt all tasks together.")
  private @Nullable Boolean gang;

  @Option(
      names = "--same",
      paramLabel = "LABEL",
      description = "Keep a gang on nodes that agree on this label.")
  private @Nullable String same;

  @Option(
      names = {"--constraint", "--constraints"},
      split = ",",
      paramLabel = "LABEL=VALUE",
      hideParamSyntax = true,
      description = "Only nodes with these labels.")
  private List<String> constraints = new ArrayList<>();

  @Option(
      names = {"-v", "--volume"},
      paramLabel = "NAME:PATH",
      description =
          "Mount a volume inside the task's directory. With ,size=1Gi after it, a missing one is"
              + " made; {task} in the name gives each task its own.")
  private List<String> volumes = new ArrayList<>();

  @Option(
      names = "--tier",
      paramLabel = "TIER",
      description = "standard (default), production or revocable.")
  private @Nullable String tier;

  @Option(
      names = "--priority",
      paramLabel = "N",
      description = "Higher wins within a queue (default: 0).")
  private @Nullable String priority;

  @Option(
      names = "--time-limit",
      paramLabel = "DURATION",
      description = "Per attempt, such as 90s or 1h30m.")
  private @Nullable String timeLimit;

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "How often a failed task starts again (default: 0).")
  private @Nullable String retries;

  @Option(
      names = "--retry-backoff",
      paramLabel = "DURATION",
      description = "The first wait before a retry; it doubles (default: 1s).")
  private @Nullable String retryBackoff;

  @Option(
      names = "--requeue",
      negatable = true,
      description = "Whether a preempted task is queued again (default: it is).")
  private @Nullable Boolean requeue;

  @Option(
      names = "--signal",
      paramLabel = "SIGNAL",
      description = "The notice to stop (default: TERM).")
  private @Nullable String signal;

  @Option(
      names = "--grace",
      paramLabel = "DURATION",
      description = "From notice to KILL, if longer than the queue's.")
  private @Nullable String grace;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description =
          "Append all output here instead of the capped log; may hold {job}, {task} and {attempt}.")
  private @Nullable String output;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "Run each task in a container of this image, through Podman.")
  private @Nullable String image;

  @Option(
      names = "--directory",
      paramLabel = "DIR",
      description = "Where tasks run (default: here).")
  private @Nullable String directory;

  @Option(names = "--scratch", description = "Run each task in an empty directory of its own.")
  private boolean scratch;

  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME=VALUE",
      description = "Set a variable.")
  private List<String> variables = new ArrayList<>();

  @Option(names = "--clean-env", description = "Do not pass on your environment.")
  private boolean cleanEnvironment;

  @Parameters(
      paramLabel = "COMMAND",
      description = "A program and its arguments. No shell reads them.")
  private List<String> command = new ArrayList<>();

  private @Nullable Pty pty;

  /** What follows the program's name is the program's, even without {@code --}. */
  @Spec(Spec.Target.MIXEE)
  void stopAtTheCommand(CommandSpec spec) {
    spec.parser().stopAtPositional(true);
  }

  /** Makes the job interactive, on a terminal like this. */
  void setPty(Pty wanted) {
    pty = wanted;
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
        file == null ? new InputFile("", Mapping.empty()) : InputFile.read(file, JobFile.MAX_BYTES);
    return new InputFile(given.name(), given.checked(() -> overlay(given.content())));
  }

  /** The job to send. No variable of the caller's that holds {@code token} goes with it. */
  JobFile inheriting(JobFile job, String token, boolean attached) {
    Launch given = job.launch();
    Map<String, String> environment = cleanEnvironment ? new HashMap<>() : inherited(token);
    if (given.image() != null) {
      environment.entrySet().removeIf(it -> HostVariables.includes(it.getKey(), it.getValue()));
    }
    environment.putAll(given.environment());
    return new JobFile(
        job.spec(),
        new Launch(
            given.command(),
            given.directory(),
            environment,
            given.output(),
            given.signal(),
            attached,
            given.image(),
            given.interactive()),
        job.volumes());
  }

  private Mapping overlay(Mapping given) {
    Mapping job = command.isEmpty() ? given : given.with("command", Value.of("command", command));
    job = set(job, "name", name);
    job = set(job, "queue", queue);
    job = set(job, "count", count);
    job = set(job, "gang", gang);
    job = set(job, "same", same);
    job = set(job, "tier", tier);
    job = set(job, "priority", priority);
    job = set(job, "time_limit", timeLimit);
    job = set(job, "retries", retries);
    job = set(job, "retry_backoff", retryBackoff);
    job = set(job, "requeue", requeue);
    job = set(job, "signal", signal);
    job = set(job, "grace", grace);
    job = set(job, "output", output);
    job = set(job, "image", image);
    job = set(job, "directory", directory);
    Mapping amounts = Pairs.over(section(job, "resources"), "--resources", resources);
    job = job.with("resources", set(set(set(amounts, "cpu", cpu), "memory", memory), "gpu", gpu));
    job =
        job.with(
            "constraints", Pairs.over(section(job, "constraints"), "--constraint", constraints));
    if (!volumes.isEmpty()) {
      job = job.with("volumes", JobVolume.fromOptions("--volume", volumes));
    }
    if (!variables.isEmpty()) {
      job = job.with("env", Pairs.over(section(job, "env"), "--env", variables));
    }
    if (pty != null) {
      job =
          job.with(
              "pty",
              set(
                  set(set(Mapping.empty(), "rows", pty.rows()), "columns", pty.columns()),
                  "plain",
                  pty.plain()));
    }
    return withDirectory(job);
  }

  private Mapping withDirectory(Mapping job) {
    Optional<Value> given = job.get("directory");
    if (scratch) {
      if (given.isPresent()) {
        throw given.get().error("cannot be combined with --scratch");
      }
      return job;
    }
    Path absolute = given.map(value -> value.parse(here()::resolve)).orElse(here());
    return job.with("directory", Value.of("directory", absolute.toString()));
  }

  private static Map<String, String> inherited(String token) {
    Map<String, String> environment = new HashMap<>();
    Caller.environment()
        .forEach(
            (variable, value) -> {
              if ((variable + value).contains("\ufffd")) {
                Terminal.note("warning: " + variable + " is not UTF-8 text, and is not passed on");
              } else if (!variable.equals(Caller.TOKEN_VARIABLE) && !value.contains(token)) {
                environment.put(variable, value);
              }
            });
    return environment;
  }

  private static Path here() {
    return Path.of("").toAbsolutePath();
  }

  private static Mapping section(Mapping job, String key) {
    return job.get(key).map(Value::mapping).orElse(Mapping.empty());
  }

  private static Mapping set(Mapping mapping, String key, @Nullable Object option) {
    return option == null
        ? mapping
        : mapping.with(key, Value.of("--" + key.replace('_', '-'), option.toString()));
  }
}
