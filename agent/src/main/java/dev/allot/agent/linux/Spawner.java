package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Starts programs as a shell would, each in a new session, with default signal handling and no
 * descriptors but the standard three. It serves the one thread that made it.
 */
public final class Spawner {
  private static final int FIRST_FREE_DESCRIPTOR = 3;
  private static final int KERNEL_SIGSET_BYTES = 8;
  private static final int SCHED_IDLE = 5;

  /**
   * What holds for a process from its program's first instruction.
   *
   * @param account null for this process's own
   * @param writes values by kernel file, which the process writes before it takes on the account
   * @param idle whether it is to run only when nothing else wants to
   */
  public record Setting(
      String directory,
      List<String> environment,
      @Nullable Account account,
      Map<String, String> writes,
      boolean idle,
      List<PrivateMount> mounts) {}

  private final Prelude prelude = new Prelude();
  private final int devNull = Libc.OPEN.require(Libc.text(Arena.global(), "/dev/null"), 0);
  private final long alteredSignals = signals("SigIgn:") | signals("SigCgt:");

  public Spawner() throws IOException {}

  /** A program that did not start, with the code that a shell would exit with. */
  public static final class Failure extends Exception {
    public static final int CANNOT_RUN = 126;
    public static final int NOT_FOUND = 127;

    private final int code;
    private final boolean nodesFault;

    private Failure(int code, String message, boolean nodesFault) {
      super(message, null, false, false);
      this.code = code;
      this.nodesFault = nodesFault;
    }

    public Failure(int code, String message) {
      this(code, message, false);
    }

    public Failure(String what, int errno) {
      this(CANNOT_RUN, what + ": " + Libc.describe(errno));
    }

    /** For a failure that nothing in the job can have caused, and that any other would meet too. */
    public static Failure ofNode(String message) {
      return new Failure(CANNOT_RUN, message, true);
    }

    public boolean isNodesFault() {
      return nodesFault;
    }

    public int code() {
      return code;
    }
  }

  public int devNull() {
    return devNull;
  }

  /** Starts a program that has no input. */
  public int spawn(String program, List<String> command, Setting setting, int stdout, int stderr)
      throws Failure {
    return spawn(program, command, setting, List.of(devNull, stdout, stderr));
  }

  /**
   * Returns the pid. {@code program} is from {@link Program#find}. If the first of the three {@code
   * streams} is a terminal, it becomes the program's controlling one.
   */
  public int spawn(String program, List<String> command, Setting setting, List<Integer> streams)
      throws Failure {
    int result = run(program, command, setting, streams);
    if (result == -Libc.ENOEXEC) {
      List<String> script = new ArrayList<>(List.of("/bin/sh", program));
      script.addAll(command.subList(1, command.size()));
      result = run("/bin/sh", script, setting, streams);
    }
    Prelude.Refused refused = prelude.refused();
    if (refused != null && !refused.purpose().equals(Prelude.EXEC)) {
      throw new Failure("cannot " + refused.purpose(), refused.errno());
    } else if (refused == null && result < 0 && setting.mounts().isEmpty()) {
      throw Failure.ofNode("cannot make a process: " + Libc.describe(-result));
    } else if (result == -Libc.ENOENT) {
      throw new Failure(
          Failure.NOT_FOUND,
          "cannot run "
              + program
              + ": its interpreter was not found; check its #! line, also for a Windows line end");
    } else if (result < 0) {
      throw new Failure("cannot run " + program, -result);
    }
    return result;
  }

  private int run(String program, List<String> command, Setting setting, List<Integer> streams) {
    try (Arena arena = Arena.ofConfined()) {
      prelude.clear();
      resetSignals();
      for (int stream = 0; stream < FIRST_FREE_DESCRIPTOR; stream++) {
        prelude.call(Libc.DUP2, streams.get(stream), stream);
      }
      prelude.call(Libc.CLOSEFROM, FIRST_FREE_DESCRIPTOR);
      prelude.call(Libc.SETSID);
      if (streams.getFirst() != devNull) {
        prelude.call(Libc.IOCTL, 0, Tty.TIOCSCTTY, 0);
      }
      if (setting.idle()) {
        prelude.call(Libc.SCHED_SETSCHEDULER, 0, SCHED_IDLE, prelude.zeros());
      }
      prelude.ignoreFailures();
      PrivateMount.addAll(setting.mounts(), setting.account(), prelude, arena);
      setting.writes().forEach((file, value) -> write(arena, file, value));
      if (setting.account() != null) {
        become(arena, setting.account());
      }
      prelude.call(Libc.CHDIR, Libc.text(arena, setting.directory()));
      prelude.check("enter the directory " + setting.directory());
      return prelude.run(
          Libc.text(arena, program), texts(arena, command), texts(arena, setting.environment()));
    }
  }

  private void resetSignals() {
    for (int signal = 1; signal <= Long.SIZE; signal++) {
      if ((alteredSignals >>> (signal - 1) & 1) != 0) {
        int call = Syscall.RT_SIGACTION.number();
        prelude.call(Libc.SYSCALL, call, signal, prelude.zeros(), 0, KERNEL_SIGSET_BYTES);
      }
    }
  }

  private void write(Arena arena, String file, String value) {
    prelude.call(Libc.OPEN, Libc.text(arena, file), Libc.O_WRONLY);
    prelude.check("open " + file);
    prelude.call(Libc.WRITE, FIRST_FREE_DESCRIPTOR, Libc.text(arena, value), value.length());
    prelude.call(Libc.CLOSE, FIRST_FREE_DESCRIPTOR);
    prelude.check("write " + file);
  }

  private void become(Arena arena, Account account) {
    int uid = account.uid();
    int gid = account.gid();
    long groups = account.groupsIn(arena);
    prelude.call(Libc.SYSCALL, Syscall.SETGROUPS.number(), account.groups().size(), groups);
    prelude.call(Libc.SYSCALL, Syscall.SETRESGID.number(), gid, gid, gid);
    prelude.call(Libc.SYSCALL, Syscall.SETRESUID.number(), uid, uid, uid);
    prelude.check("run as " + account.name());
  }

  /** One of the masks in this process's status. */
  private static long signals(String name) {
    List<String> status = KernelFile.words(KernelFile.read("/proc/self/status"));
    int at = status.indexOf(name);
    return at < 0 ? -1 : Long.parseUnsignedLong(status.get(at + 1), 16);
  }

  private static MemorySegment texts(Arena arena, List<String> texts) {
    MemorySegment pointers = arena.allocate(JAVA_LONG, texts.size() + 1L);
    MemorySegment joined = arena.allocateFrom(String.join("\0", texts));
    long offset = 0;
    for (int i = 0; i < texts.size(); i++) {
      pointers.setAtIndex(JAVA_LONG, i, joined.address() + offset);
      offset += texts.get(i).getBytes(UTF_8).length + 1;
    }
    return pointers;
  }
}
