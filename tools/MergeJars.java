import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Merges the jars of its class path into two, in the working directory: Allot's own and the
 * libraries. Any look-up of a service opens every jar, which with eighty of them is a good part of
 * a command's time. Entries are stored uncompressed, to be read quickly.
 */
final class MergeJars {
  private static final String LIBRARIES = "libraries/all.jar";

  /** What describes or signs a single jar, and native code for systems other than Linux. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "META-INF/[^/]*\\.(MF|LIST|SF|RSA|DSA|EC)|module-info\\.class|.*\\.(dll|dylib|jnilib)"
              + "|org/sqlite/native/(?!Linux/|Linux-Musl/).+");

  private static final Pattern LEGAL = Pattern.compile("(META-INF/)?(LICENSE|NOTICE)[^/]*");
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private static final ClassFile CLASS_FILES =
      ClassFile.of(
          ClassFile.ClassHierarchyResolverOption.of(
              ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())));

  private final ZipOutputStream out;
  private final Set<String> written = new HashSet<>();
  private final Map<String, String> services = new TreeMap<>();

  private MergeJars(ZipOutputStream out) {
    this.out = out;
  }

  public static void main(String[] arguments) throws IOException {
    List<File> jars =
        Stream.of(System.getProperty("java.class.path").split(":")).map(File::new).toList();
    String version = versionOf(jars.getFirst());
    Files.createDirectories(Path.of(LIBRARIES).getParent());
    merge(
        jars.stream().filter(MergeJars::isOwn).toList(),
        "allot.jar",
        "Implementation-Version: " + version + "\nClass-Path: " + LIBRARIES + "\n");
    merge(jars.stream().filter(jar -> !isOwn(jar)).toList(), LIBRARIES, "");
    unpackSqlite();
  }

  /** Lets the driver load its native code where it lies. On other systems it uses the jar's. */
  private static void unpackSqlite() throws IOException {
    try (ZipFile jar = new ZipFile(LIBRARIES)) {
      for (String processor : List.of("x86_64", "aarch64")) {
        ZipEntry code = jar.getEntry("org/sqlite/native/Linux/" + processor + "/libsqlitejdbc.so");
        Path directory = Files.createDirectories(Path.of("native", processor));
        Files.copy(jar.getInputStream(code), directory.resolve("libsqlitejdbc.so"));
      }
    }
  }

  private static boolean isOwn(File jar) {
    return jar.getName().startsWith("allot");
  }

  private static String versionOf(File jar) throws IOException {
    try (JarFile file = new JarFile(jar)) {
      return file.getManifest().getMainAttributes().getValue("Implementation-Version");
    }
  }

  private static void merge(List<File> jars, String target, String manifest) throws IOException {
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(target))))) {
      MergeJars merged = new MergeJars(out);
      merged.write(JarFile.MANIFEST_NAME, ("Manifest-Version: 1.0\n" + manifest).getBytes(UTF_8));
      for (File jar : jars) {
        merged.add(jar);
      }
      for (Map.Entry<String, String> service : merged.services.entrySet()) {
        merged.write(service.getKey(), service.getValue().getBytes(UTF_8));
      }
    }
  }

  /** Of a jar with classes for several releases of Java, this takes those for the running one. */
  private void add(File file) throws IOException {
    try (JarFile jar = new JarFile(file, false, ZipFile.OPEN_READ, Runtime.version())) {
      for (JarEntry entry : jar.versionedStream().toList()) {
        String name = entry.getName();
        if (LEFT_OUT.matcher(name).matches()) {
          continue;
        }
        byte[] bytes = jar.getInputStream(entry).readAllBytes();
        if (name.startsWith("picocli/") && name.endsWith(".class")) {
          write(name, cacheable(bytes));
        } else if (name.startsWith("META-INF/services/") && !entry.isDirectory()) {
          services.merge(name, new String(bytes, UTF_8) + "\n", String::concat);
        } else if (LEGAL.matcher(name).matches()) {
          write("META-INF/legal/" + file.getName() + "/" + Path.of(name).getFileName(), bytes);
        } else {
          write(name, bytes);
        }
      }
    }
  }

  /**
   * The JVM leaves picocli's Java 5 classes out of an ahead-of-time cache, and verifies them slowly
   * at each start. They become Java 8 classes, with stack maps.
   */
  private static byte[] cacheable(byte[] type) {
    return CLASS_FILES.transformClass(
        CLASS_FILES.parse(type),
        ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen(ClassTransform.endHandler(it -> it.withVersion(ClassFile.JAVA_8_VERSION, 0))));
  }

  /** As on a class path, the first entry of a name wins. */
  private void write(String name, byte[] bytes) throws IOException {
    if (written.add(name)) {
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      ZipEntry entry = new ZipEntry(name);
      entry.setMethod(ZipEntry.STORED);
      entry.setSize(bytes.length);
      entry.setCrc(checksum.getValue());
      entry.setTimeLocal(FIXED_TIME);
      out.putNextEntry(entry);
      out.write(bytes);
    }
  }
}
