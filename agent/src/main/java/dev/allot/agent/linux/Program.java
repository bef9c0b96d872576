package dev.allot.agent.linux;

import dev.allot.agent.linux.Spawner.Failure;
import java.lang.foreign.Arena;
import java.util.List;

/** Finds a command's program as a shell would, with the calling thread's effective rights. */
public final class Program {
  private static final int X_OK = 1;

  private Program() {}

  public static void checkDirectory(String directory) throws Failure {
    int error = -searchable(directory);
    if (error != 0) {
      throw new Failure("cannot enter the directory " + directory, error);
    }
  }

  /** A path as a process in the directory would understand it. */
  public static String resolve(String directory, String path) {
    return path.startsWith("/") ? path : directory + "/" + path;
  }

  /** Looks on the PATH in {@code environment}. */
  public static String find(String name, List<String> environment, String directory)
      throws Failure {
    if (name.contains("/")) {
      int error = -executable(resolve(directory, name));
      if (error != 0) {
        int code = error == Libc.ENOENT ? Failure.NOT_FOUND : Failure.CANNOT_RUN;
        throw new Failure(code, "cannot run " + name + ": " + Libc.describe(error));
      }
      return name;
    }
    String denied = null;
    for (String entry : searchPath(environment).split(":", -1)) {
      String folder = resolve(directory, entry);
      String program = folder + "/" + name;
      int error = -executable(program);
      if (error == 0) {
        return program;
      } else if (error == Libc.EACCES && denied == null && searchable(folder) == 0) {
        denied = program;
      }
    }
    throw denied != null
        ? new Failure("cannot run " + denied, Libc.EACCES)
        : new Failure(Failure.NOT_FOUND, "cannot run " + name + ": not found on the task's PATH");
  }

  private static String searchPath(List<String> environment) {
    for (String variable : environment) {
      if (variable.startsWith("PATH=")) {
        return variable.substring("PATH=".length());
      }
    }
    return "";
  }

  private static int executable(String file) {
    int result = access(file);
    return result == 0 && searchable(file) == 0 ? -Libc.EISDIR : result;
  }

  private static int searchable(String directory) {
    return access(directory + "/.");
  }

  private static int access(String path) {
    try (Arena arena = Arena.ofConfined()) {
      return Libc.FACCESSAT.call(Libc.AT_FDCWD, Libc.text(arena, path), X_OK, Libc.AT_EACCESS);
    }
  }
}
