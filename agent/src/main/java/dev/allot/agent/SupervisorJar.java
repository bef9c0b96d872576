package dev.allot.agent;

import static java.util.Objects.requireNonNull;

import dev.allot.agent.supervisor.Supervisor;
import dev.allot.api.isolation.Usage;
import dev.allot.core.job.AttemptId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The classes that a supervisor runs from. One build always gives the same bytes. */
final class SupervisorJar {
  private static final Set<String> PACKAGES =
      Set.of(
          "dev/allot/agent/supervisor/",
          "dev/allot/agent/linux/",
          "dev/allot/agent/cgroup/",
          "dev/allot/api/isolation/",
          "dev/allot/api/service/",
          "dev/allot/api/terminal/",
          "dev/allot/core/job/",
          "dev/allot/core/lending/",
          "dev/allot/core/resource/");
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private SupervisorJar() {}

  /** Every start of an agent waits for this, so nothing is compressed. */
  static byte[] pack() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> file : classes().entrySet()) {
        CRC32 checksum = new CRC32();
        checksum.update(file.getValue());
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(file.getValue().length);
        entry.setCrc(checksum.getValue());
        entry.setTimeLocal(ENTRY_TIME);
        zip.putNextEntry(entry);
        zip.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }

  /** An installation has the three modules in one jar, and a build may have each in a directory. */
  private static Map<String, byte[]> classes() throws IOException {
    Set<Path> sources = new HashSet<>();
    for (Class<?> type : List.of(Supervisor.class, Usage.class, AttemptId.class)) {
      try {
        sources.add(sourceOf(type));
      } catch (URISyntaxException e) {
        throw new IOException("cannot find the supervisor's classes", e);
      }
    }
    Map<String, byte[]> classes = new TreeMap<>();
    for (Path source : sources) {
      if (Files.isDirectory(source)) {
        readDirectory(source, classes);
      } else {
        readJar(source, classes);
      }
    }
    return classes;
  }

  /** A cached class's code source is where the cache was recorded, or null if that is gone. */
  private static Path sourceOf(Class<?> type) throws IOException, URISyntaxException {
    String name = type.getName().replace('.', '/') + ".class";
    URL file = requireNonNull(type.getResource("/" + name));
    if (file.openConnection() instanceof JarURLConnection inJar) {
      return Path.of(inJar.getJarFileURL().toURI());
    }
    String text = file.toString();
    return Path.of(new URI(text.substring(0, text.length() - name.length())));
  }

  private static void readDirectory(Path root, Map<String, byte[]> classes) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        String name = root.relativize(file).toString();
        if (belongs(name)) {
          classes.put(name, Files.readAllBytes(file));
        }
      }
    }
  }

  private static void readJar(Path file, Map<String, byte[]> classes) throws IOException {
    try (ZipFile jar = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (belongs(entry.getName())) {
          try (InputStream in = jar.getInputStream(entry)) {
            classes.put(entry.getName(), in.readNBytes((int) entry.getSize()));
          }
        }
      }
    }
  }

  private static boolean belongs(String name) {
    return name.endsWith(".class")
        && PACKAGES.contains(name.substring(0, name.lastIndexOf('/') + 1));
  }
}
