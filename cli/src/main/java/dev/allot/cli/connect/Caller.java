package dev.allot.cli.connect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The surroundings of whoever typed the command. */
public final class Caller {
  public static final String URL_VARIABLE = "ALLOT_URL";
  public static final String TOKEN_VARIABLE = "ALLOT_TOKEN";
  public static final String TOKEN_FILE_VARIABLE = "ALLOT_TOKEN_FILE";

  /**
   * The launcher sets {@code LC_ALL} so that the JVM decodes UTF-8. This property then holds the
   * caller's own value, or is empty if there was none.
   */
  private static final String LOCALE_PROPERTY = "allot.caller.locale";

  private Caller() {}

  /** A copy of the environment as it was before the launcher. */
  public static Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    String locale = System.getProperty(LOCALE_PROPERTY);
    if (locale != null) {
      environment.compute("LC_ALL", (_, _) -> locale.isEmpty() ? null : locale);
    }
    environment.remove("_");
    return environment;
  }

  /** An empty variable counts as unset. */
  public static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }

  /** Where Allot keeps this user's state. */
  public static Path stateDirectory() {
    String home = variable("HOME").orElse(System.getProperty("user.home"));
    return variable("XDG_STATE_HOME")
        .map(Path::of)
        .filter(Path::isAbsolute)
        .orElse(Path.of(home, ".local", "state"))
        .resolve("allot");
  }

  /** Whatever part of the path is missing is created for this user alone. */
  public static void createPrivateDirectory(Path directory) throws IOException {
    Files.createDirectories(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }
}
