package dev.allot.bench.process;

import static dev.allot.bench.Checks.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs Bash scripts. They read the clock themselves, so starting the shell is never timed. */
public record Shell(List<String> prefix, Map<String, String> environment) {
  public static final Shell OWN = new Shell(List.of(), Map.of());

  static final boolean IS_ROOT = new UnixSystem().getUid() == 0;

  /** Gives the directory to an account without privileges, and works there as that account. */
  public static Shell unprivileged(Path home, Map<String, String> environment) {
    List<String> prefix = new ArrayList<>(List.of("env", "--chdir", home.toString()));
    if (IS_ROOT) {
      new Shell(List.of(), Map.of("DIRECTORY", home.toString()))
          .run("chown -R 65534:65534 \"$DIRECTORY\"");
      prefix.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    return new Shell(prefix, environment);
  }

  public static Optional<Path> find(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  public static void delete(Path directory) {
    new Shell(List.of(), Map.of("DIRECTORY", directory.toString())).run("rm -rf \"$DIRECTORY\"");
  }

  /** Returns what the script printed, and throws if any of its commands fails. */
  public String run(String script) {
    try {
      Process process = builder(List.of("bash", "-ec", script)).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      check(process.onExit().join().exitValue() == 0, "'" + script + "' failed: " + output);
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean succeeds(String command) {
    return run("if { " + command + "; } &>/dev/null; then echo yes; fi").equals("yes");
  }

  public double millisOf(String command) {
    return millisUntilPrinted(command + " >/dev/null; echo $EPOCHREALTIME");
  }

  /** From the command's start to the time, in seconds since 1970, on its last line. */
  public double millisUntilPrinted(String command) {
    List<String> lines = run("echo $EPOCHREALTIME; " + command).lines().toList();
    return 1000 * (Double.parseDouble(lines.getLast()) - Double.parseDouble(lines.getFirst()));
  }

  /** The caller's settings must not point a command at a cluster that is in use. */
  ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(prefix.stream(), command.stream()).toList());
    builder
        .environment()
        .keySet()
        .removeIf(
            name -> name.matches("ALLOT_(?!JAVA_OPTS).*|(SLURM|SBATCH|NOMAD|CONSUL|VAULT)_.*"));
    builder.environment().put("LC_NUMERIC", "C");
    builder.environment().putAll(environment);
    return builder;
  }
}
