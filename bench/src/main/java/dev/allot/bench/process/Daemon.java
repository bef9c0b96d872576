package dev.allot.bench.process;

import static dev.allot.bench.Checks.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A server that runs in the background, with its output in a file. */
public final class Daemon implements AutoCloseable {
  private static final int STOP_SECONDS = 20;

  private final Process process;
  private final Path log;

  public Daemon(Shell shell, Path log, List<String> command) {
    this.log = log;
    try {
      process =
          shell.builder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Asks a process to end, and kills it if it does not. */
  public static void stop(ProcessHandle process) {
    process.destroy();
    process.onExit().completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS).join();
    process.destroyForcibly();
    process.onExit().join();
  }

  /** Waits until its output has a match, and returns that. */
  public String awaitOutput(String regex) {
    Pattern pattern = Pattern.compile(regex);
    awaitUntil("'" + regex + "' in " + log, () -> pattern.matcher(output()).find());
    return pattern.matcher(output()).results().findFirst().orElseThrow().group();
  }

  /** Gives up at once if the daemon has ended. */
  public void awaitUntil(String what, BooleanSupplier condition) {
    await(
        what,
        () -> {
          if (!process.isAlive()) {
            throw new IllegalStateException("it ended before " + what + ":\n" + output());
          }
          return condition.getAsBoolean();
        });
  }

  /** With its helpers, such as Allot's supervisor. */
  public double residentMebibytes() {
    return sum(proc -> "awk '/^VmRSS/ {print $2}' " + proc + "/status") / 1024;
  }

  /** With its helpers. */
  public double descriptors() {
    return sum(proc -> "ls " + proc + "/fd | wc -l");
  }

  public long descendantsNamed(String program) {
    return process
        .descendants()
        .filter(other -> other.info().command().orElse("").endsWith("/" + program))
        .count();
  }

  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    stop(process.toHandle());
  }

  /** Over the process and its children, any of which may end meanwhile. */
  private double sum(Function<String, String> commandFor) {
    String script =
        Stream.concat(Stream.of(process.toHandle()), process.children())
            .map(
                member ->
                    "{ " + commandFor.apply("/proc/" + member.pid()) + "; } 2>/dev/null || true")
            .collect(Collectors.joining("\n"));
    return Shell.OWN.run(script).lines().mapToDouble(Double::parseDouble).sum();
  }

  private String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
