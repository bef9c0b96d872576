package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts programs as a shell would, each in a new session, with default signal handling and no
 * descriptors but the standard three.
 */
public final class Spawner {
  private static final int SETSIGDEF_SETSIGMASK_SETSID = 0x04 | 0x08 | 0x80;
  private static final int X_OK = 1;
  private static final int SIGSET_BYTES = 128;

  /** More than either of posix_spawn's opaque structures needs. */
  private static final int OPAQUE_BYTES = 512;

  private final long attributes = Arena.global().allocate(OPAQUE_BYTES, 8).address();
  private final int devNull = Libc.OPEN.require(Libc.text(Arena.global(), "/dev/null"), 0);

  public Spawner() throws IOException {
    MemorySegment signals = Arena.global().allocate(SIGSET_BYTES, 8);
    Libc.POSIX_SPAWNATTR_INIT.call(attributes);
    Libc.POSIX_SPAWNATTR_SETSIGMASK.call(attributes, signals.address());
    Libc.POSIX_SPAWNATTR_SETSIGDEFAULT.call(attributes, signals.fill((byte) -1).address());
    Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, SETSIGDEF_SETSIGMASK_SETSID);
  }

  /** A program that did not start, with the code that a shell would exit with. */
  public static final class Failure extends Exception {
    public static final int CANNOT_RUN = 126;
    public static final int NOT_FOUND = 127;

    private final int code;

    public Failure(int code, String message) {
      super(message, null, false, false);
      this.code = code;
    }

    public Failure(String what, int errno) {
      this(CANNOT_RUN, what + ": " + Libc.describe(errno));
    }

    public int code() {
      return code;
    }
  }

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

  /** Returns the pid. The program is looked up on the PATH in {@code environment}. */
  public int spawn(
      List<String> command, List<String> environment, String directory, int stdout, int stderr)
      throws Failure {
    String program = find(command.getFirst(), environment, directory);
    try (Arena arena = Arena.ofConfined()) {
      long actions = arena.allocate(OPAQUE_BYTES, 8).address();
      Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
      Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, devNull, 0);
      Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, stdout, 1);
      Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, stderr, 2);
      Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP.call(actions, 3);
      Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP.call(actions, Libc.text(arena, directory));
      long variables = texts(arena, environment);
      int result = spawn(arena, program, actions, command, variables);
      if (result == -Libc.ENOEXEC) {
        List<String> script = new ArrayList<>(List.of("/bin/sh", program));
        script.addAll(command.subList(1, command.size()));
        result = spawn(arena, "/bin/sh", actions, script, variables);
      }
      Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.call(actions);
      if (result == -Libc.ENOENT) {
        throw new Failure(
            Failure.NOT_FOUND,
            "cannot run "
                + program
                + ": its interpreter was not found; check its #! line, also for a Windows line"
                + " end");
      } else if (result < 0) {
        throw new Failure("cannot run " + program, -result);
      }
      return result;
    }
  }

  private int spawn(
      Arena arena, String program, long actions, List<String> command, long environment) {
    MemorySegment pid = arena.allocate(JAVA_INT);
    long path = Libc.text(arena, program);
    long arguments = texts(arena, command);
    int error =
        Libc.POSIX_SPAWN.call(pid.address(), path, actions, attributes, arguments, environment);
    return error == 0 ? pid.get(JAVA_INT, 0) : -error;
  }

  private static String find(String name, List<String> environment, String directory)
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
      return Libc.ACCESS.call(Libc.text(arena, path), X_OK);
    }
  }

  private static long texts(Arena arena, List<String> texts) {
    MemorySegment pointers = arena.allocate(JAVA_LONG, texts.size() + 1L);
    MemorySegment joined = arena.allocateFrom(String.join("\0", texts));
    long offset = 0;
    for (int i = 0; i < texts.size(); i++) {
      pointers.setAtIndex(JAVA_LONG, i, joined.address() + offset);
      offset += texts.get(i).getBytes(UTF_8).length + 1;
    }
    return pointers.address();
  }
}
