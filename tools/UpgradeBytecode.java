import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Rewrites a jar's classes in place as Java 8 class files, with stack maps. The JVM leaves Java 5
 * classes, such as picocli's, out of an ahead-of-time cache, and verifies them slowly at each
 * start. The jar must also be on the class path.
 */
final class UpgradeBytecode {
  public static void main(String[] arguments) throws Exception {
    ClassFile files =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())));
    ClassTransform upgrade =
        ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen(
                ClassTransform.endHandler(type -> type.withVersion(ClassFile.JAVA_8_VERSION, 0)));
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
        Stream<Path> entries = Files.walk(jar.getPath("/"))) {
      for (Path entry : entries.filter(path -> path.toString().endsWith(".class")).toList()) {
        var type = files.parse(entry);
        if (type.majorVersion() < ClassFile.JAVA_6_VERSION) {
          Files.write(entry, files.transformClass(type, upgrade));
        }
      }
    }
  }
}
