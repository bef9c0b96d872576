package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.Supervisor;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/**
 * Starts supervisors. Each runs from a copy of its classes in the data directory, so that a rebuild
 * or an upgrade cannot pull them away from under it.
 */
final class SupervisorProcess {
  /** A small, quick JVM: it holds little, and spends its time in system calls. */
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "-Xms4m",
          "-Xmn2m",
          "-Xmx1g",
          "-Xrs",
          "-Xlog:disable",
          "-XX:+DisplayVMOutputToStderr",
          // Cached adapters are machine code for the recording processor.
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-AOTAdapterCaching",
          "--enable-native-access=ALL-UNNAMED");

  /** Names the installation's ahead-of-time cache for supervisors, which need not exist. */
  private static final String CACHE_PROPERTY = "allot.supervisor.cache";

  /** The JVM takes a cache only for a jar of the size and the time that it was recorded with. */
  private static final FileTime JAR_TIME = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

  private final DataDirectory data;
  private final byte[] jar;

  SupervisorProcess(DataDirectory data) throws IOException {
    this.data = data;
    jar = SupervisorJar.pack();
  }

  /** Returns when the new supervisor listens, or has left the directory to another one. */
  void start() throws IOException {
    install();
    Path log = data.root().resolve("supervisor.log");
    ProcessBuilder builder =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .directory(data.root().toFile())
            .redirectInput(new File("/dev/null"))
            .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.command().addAll(JVM_OPTIONS);
    builder.command().addAll(cacheOptions());
    builder.command().addAll(List.of("-cp", DataDirectory.JAR, Supervisor.class.getName()));
    builder.environment().clear();
    builder.environment().put("LC_ALL", "C.UTF-8");
    try (BufferedReader output = builder.start().inputReader(UTF_8)) {
      String line = output.readLine();
      if (line == null) {
        throw new IOException("the agent's supervisor did not start; see " + log);
      } else if (!line.equals(Supervisor.READY) && !line.equals(Supervisor.BUSY)) {
        throw new IOException("the agent cannot start: " + line);
      }
    }
  }

  private static List<String> cacheOptions() {
    String cache = System.getProperty(CACHE_PROPERTY);
    if (cache == null) {
      return List.of();
    } else if (Boolean.getBoolean(Supervisor.RECORDING)) {
      return List.of("-XX:AOTCacheOutput=" + cache, "-D" + Supervisor.RECORDING + "=true");
    }
    // Naming a cache that is not there would turn off the JVM's own as well.
    return Files.isReadable(Path.of(cache))
        ? List.of("-XX:AOTCache=" + cache, "-XX:-AOTReplayTraining")
        : List.of();
  }

  /** Writes only what differs, so that a full disk does not keep an agent from restarting. */
  private void install() throws IOException {
    Path installed = data.root().resolve(DataDirectory.JAR);
    if (!Files.exists(installed) || !Arrays.equals(Files.readAllBytes(installed), jar)) {
      Path next = data.root().resolve(DataDirectory.JAR + "." + System.nanoTime());
      try {
        Files.setLastModifiedTime(Files.write(next, jar), JAR_TIME);
        Files.move(next, installed, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(next);
      }
    }
  }
}
