package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;

/**
 * The C functions that the JDK does not offer. On x86-64 and aarch64 each takes up to eight
 * integers or pointers and ignores the rest, so one method handle serves them all; linking one for
 * each would take longer than the rest of start-up.
 */
public enum Libc {
  ACCEPT4,
  BIND,
  CHDIR,
  CHMOD,
  CHOWN,
  CLONE,
  CLOSE,
  CLOSEFROM,
  DUP2,
  EPOLL_CREATE1,
  EPOLL_CTL,
  EPOLL_WAIT,
  EVENTFD,
  EXECVE,
  FACCESSAT,
  FCNTL,
  GETCONTEXT,
  GETDENTS64,
  GETEGID,
  GETEUID,
  GETGROUPLIST,
  GETGROUPS,
  GETPWNAM_R,
  INOTIFY_ADD_WATCH,
  INOTIFY_INIT1,
  IOCTL,
  KILL,

  LISTEN,
  MAKECONTEXT,
  MEMCPY,
  MKDIR,
  MKNOD,
  MOUNT,
  OPEN,
  OPENAT,
  PIPE2,
  POSIX_FALLOCATE,
  PRCTL,
  PTHREAD_SIGMASK,
  READ,
  RENAMEAT,
  SCHED_SETSCHEDULER,
  SETCONTEXT,
  SETSID,
  SOCKET,
  STRERROR,
  SYSCALL,
  UNLINKAT,
  WAITID,
  WAITPID,
  WRITE,
  _EXIT,
  __ERRNO_LOCATION;

  // Only numbers that are the same on both architectures.
  public static final int O_WRONLY = 1;
  public static final int O_CREAT = 0x40;
  public static final int O_NOCTTY = 0x100;
  public static final int O_APPEND = 0x400;
  public static final int O_NONBLOCK = 0x800;
  public static final int O_PATH = 0x200000;
  public static final int AT_FDCWD = -100;
  public static final int AT_EACCESS = 0x200;
  public static final int F_SETFL = 4;
  public static final int ENOENT = 2;
  public static final int EINTR = 4;
  public static final int ENOEXEC = 8;
  public static final int EAGAIN = 11;
  public static final int EACCES = 13;

  public static final int EISDIR = 21;
  public static final int SIGHUP = 1;
  public static final int SIGINT = 2;
  public static final int SIGKILL = 9;
  public static final int SIGCONT = 18;
  public static final int SIGSTOP = 19;

  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                  JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));
  private static final ThreadLocal<MemorySegment> ERRNO =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

  @SuppressWarnings("ImmutableEnumChecker") // An address of code.
  private final MemorySegment function =
      Linker.nativeLinker()
          .defaultLookup()
          .find(name().toLowerCase(Locale.ROOT))
          .orElseThrow(() -> new UnsatisfiedLinkError("the agent needs glibc 2.34 or later"));

  /** Returns the result, or minus {@code errno}. An interrupted call is repeated. */
  public int call(long... arguments) {
    MemorySegment errno = ERRNO.get();
    int result;
    do {
      result = (int) invoke(errno, arguments);
      result = result == -1 ? -errno.get(JAVA_INT, 0) : result;
    } while (result == -EINTR && this != CLOSE);
    return result;
  }

  /** Returns the result of a call that is not expected to fail. */
  public int require(long... arguments) throws IOException {
    int result = call(arguments);
    if (result < 0) {
      throw new IOException(name().toLowerCase(Locale.ROOT) + ": " + describe(-result));
    }
    return result;
  }

  /** For example {@code No such file or directory}. */
  public static String describe(int errno) {
    return textAt(STRERROR.pointer(errno));
  }

  static String textAt(long address) {
    return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
  }

  /** Calls a function that returns an address. */
  long pointer(long... arguments) {
    return invoke(ERRNO.get(), arguments);
  }

  long address() {
    return function.address();
  }

  /** The address of a copy of the text in UTF-8, whatever the locale. */
  public static long text(Arena arena, String text) {
    return arena.allocateFrom(text).address();
  }

  private long invoke(MemorySegment errno, long... arguments) {
    long[] all = Arrays.copyOf(arguments, 8);
    try {
      return (long)
          CALL.invokeExact(
              function, errno, all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call " + this, e);
    }
  }
}
