package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.Supervisor;
import dev.allot.api.isolation.Usage;
import dev.allot.core.job.AttemptId;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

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
          "--enable-native-access=ALL-UNNAMED");

  private final DataDirectory data;
  private final byte[] jar;

  SupervisorProcess(DataDirectory data) throws IOException {
    this.data = data;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(0);
      copy(
          Supervisor.class,
          zip,
          "dev/allot/agent/supervisor",
          "dev/allot/agent/linux",
          "dev/allot/agent/cgroup");
      copy(
          Usage.class,
          zip,
          "dev/allot/api/isolation",
          "dev/allot/api/service",
          "dev/allot/api/terminal");
      copy(
          AttemptId.class,
          zip,
          "dev/allot/core/job",
          "dev/allot/core/lending",
          "dev/allot/core/resource");
    }
    jar = bytes.toByteArray();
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

  /** Writes only what differs, so that a full disk does not keep an agent from restarting. */
  private void install() throws IOException {
    Path installed = data.root().resolve(DataDirectory.JAR);
    if (!Files.exists(installed) || !Arrays.equals(Files.readAllBytes(installed), jar)) {
      Path next = data.root().resolve(DataDirectory.JAR + "." + System.nanoTime());
      try {
        Files.move(Files.write(next, jar), installed, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(next);
      }
    }
  }

  private static void copy(Class<?> neighbour, ZipOutputStream zip, String... packages)
      throws IOException {
    Path source;
    try {
      source = Path.of(neighbour.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException("cannot find the supervisor's classes", e);
    }
    try (FileSystem archive =
        Files.isDirectory(source) ? null : FileSystems.newFileSystem(source)) {
      for (String folder : packages) {
        Path directory = archive == null ? source.resolve(folder) : archive.getPath(folder);
        try (Stream<Path> files = Files.list(directory)) {
          for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
            ZipEntry entry = new ZipEntry(folder + "/" + file.getFileName());
            entry.setTime(0);
            zip.putNextEntry(entry);
            Files.copy(file, zip);
          }
        }
      }
    }
  }
}
