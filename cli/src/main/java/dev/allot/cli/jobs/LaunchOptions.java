package dev.allot.cli.jobs;

import static dev.allot.cli.jobs.JobOptions.section;
import static dev.allot.cli.jobs.JobOptions.set;

import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.cli.connect.Caller;
import dev.allot.cli.terminal.Pairs;
import dev.allot.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say in what surroundings a job's processes run. */
final class LaunchOptions {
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

  Mapping over(Mapping given) {
    Mapping job = set(given, "output", output);
    job = set(job, "image", image);
    job = set(job, "directory", directory);
    if (!variables.isEmpty()) {
      job = job.with("env", Pairs.over(section(job, "env"), "--env", variables));
    }
    return withDirectory(job);
  }

  /** The caller's variables that the job gets. None that holds {@code token} is among them. */
  Map<String, String> inherited(String token, boolean inContainer) {
    Map<String, String> environment = cleanEnvironment ? new HashMap<>() : callers(token);
    if (inContainer) {
      environment.entrySet().removeIf(it -> HostVariables.includes(it.getKey(), it.getValue()));
    }
    return environment;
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

  private static Map<String, String> callers(String token) {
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
}
