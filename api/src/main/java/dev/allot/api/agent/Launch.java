package dev.allot.api.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.service.Serving;
import dev.allot.api.terminal.Interactive;
import dev.allot.core.Refusal;
import dev.allot.core.job.AttemptId;
import dev.allot.core.text.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How each task of a job is run. The constructor throws a {@link Refusal} that names the field if
 * no process could be started so.
 *
 * @param directory an absolute path, or null for a scratch directory
 * @param environment may hold secrets, and so is never shown
 * @param output a file to append all output to instead of the capped log; it may be relative to the
 *     task's directory and may hold {@code {job}}, {@code {task}} and {@code {attempt}}
 * @param signal the notice to stop
 * @param attached whether its submitter follows the log, as {@code run} does; the task then waits
 *     for its reader rather than lose output to the cap
 * @param image the container image to run in, or null for the node itself
 * @param interactive null unless the task runs on a terminal
 */
public record Launch(
    List<String> command,
    @Nullable String directory,
    Map<String, String> environment,
    @Nullable String output,
    Signal signal,
    boolean attached,
    @Nullable String image,
    @Nullable Interactive interactive,
    Serving serving) {
  /** The limit on command, paths and environment together. */
  public static final int MAX_BYTES = 1 << 20;

  /** A node with Podman has this label, with the value {@code true}. */
  public static final String PODMAN_LABEL = "podman";

  private static final Pattern IMAGE = Pattern.compile("[A-Za-z0-9][\\w.:/@-]{0,511}");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");
  private static final List<String> PLACEHOLDERS = List.of("job", "task", "attempt");

  public Launch {
    command = List.copyOf(command);
    environment = Map.copyOf(environment);
    if (command.isEmpty() || command.getFirst().isEmpty()) {
      throw invalid("command", "the command must name a program");
    }
    if (image != null && !IMAGE.matcher(image).matches()) {
      throw invalid("image", "must be an image's name, such as registry.example/team/train:1.2");
    }
    long bytes = 0;
    for (String argument : command) {
      bytes += measure("command", argument);
    }
    if (serving.health() != null) {
      for (String argument : serving.health().command()) {
        bytes += measure("health", argument);
      }
    }
    if (directory != null) {
      bytes += measure("directory", directory);
      if (!directory.startsWith("/")) {
        throw invalid("directory", "the directory must be an absolute path");
      }
    }
    if (output != null) {
      bytes += measure("output", output);
      checkOutput(output);
    }
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (variable.getKey().isEmpty() || variable.getKey().contains("=")) {
        throw invalid("environment", "a variable's name may not be empty or contain '='");
      }
      bytes += measure("environment", variable.getKey() + "=" + variable.getValue());
    }
    if (bytes > MAX_BYTES) {
      throw invalid("command", "the command and its environment are larger than 1Mi together");
    }
  }

  /** For a task with no container, terminal, port or health check. */
  public Launch(
      List<String> command,
      @Nullable String directory,
      Map<String, String> environment,
      @Nullable String output,
      Signal signal,
      boolean attached) {
    this(command, directory, environment, output, signal, attached, null, null, Serving.NONE);
  }

  /** Runs a command in a scratch directory, with every default. */
  public static Launch of(List<String> command) {
    return new Launch(command, null, Map.of(), null, Signal.TERM, false);
  }

  /** The output file of one attempt, if the job has any. */
  public @Nullable String outputOf(AttemptId attempt) {
    return output == null
        ? null
        : output
            .replace("{job}", Long.toString(attempt.job()))
            .replace("{task}", Integer.toString(attempt.task()))
            .replace("{attempt}", Integer.toString(attempt.attempt()));
  }

  @Override
  public String toString() {
    return "Launch[command=%s, directory=%s, %d variables, output=%s, signal=%s, attached=%s, image=%s]"
        .formatted(command, directory, environment.size(), output, signal, attached, image);
  }

  private static void checkOutput(String output) {
    if (output.isEmpty() || output.endsWith("/")) {
      throw invalid("output", "the output must name a file");
    }
    for (Matcher found = PLACEHOLDER.matcher(output); found.find(); ) {
      if (!PLACEHOLDERS.contains(found.group(1))) {
        String hint = Suggestions.hint(found.group(1), PLACEHOLDERS);
        throw invalid("output", "unknown placeholder " + found.group() + "; " + hint);
      }
    }
  }

  /** The size of a text as a C string, which it must be able to be. */
  private static int measure(String field, String text) {
    if (text.indexOf('\0') >= 0) {
      throw invalid(field, "the " + field + " may not contain a NUL character");
    }
    return text.getBytes(UTF_8).length + 1;
  }

  private static Refusal invalid(String field, String message) {
    return new Refusal(Refusal.Kind.INVALID, List.of(field), message);
  }
}
