package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The C calls that a new process makes before its program starts. {@code posix_spawn} can neither
 * enter a cgroup nor change the user, Java cannot run between fork and exec, and a wrapper program
 * would double the cost of a launch and alter the environment.
 *
 * <p>So each call is prepared with {@code makecontext} and linked to the next, and a child that
 * shares this process's memory, as after {@code vfork}, is started on the first. Such a chain
 * cannot branch. Instead {@code errno}, which only a failure sets, is copied over the null pointer
 * that ends the program's arguments: after any failure {@code execve} finds a bad address there and
 * refuses. Calls after a failed one are still made, so none may do harm then.
 *
 * <p>It serves the one thread that made it.
 */
final class Prelude {
  /** A call that failed, with what it was meant to do. */
  record Refused(String purpose, int errno) {}

  /** The purpose of the last call. */
  static final String EXEC = "exec";

  private static final int CLONE_VM_VFORK_SIGCHLD = 0x100 | 0x4000 | 17;
  private static final int CLONE_NEWNS = 0x20000;
  private static final int SIG_SETMASK = 2;

  // ucontext_t starts alike on both architectures, and is largest on aarch64.
  private static final int CONTEXT_BYTES = 4608;
  private static final int LINK_OFFSET = 8;
  private static final int STACK_OFFSET = 16;
  private static final int STACK_SIZE_OFFSET = 32;
  private static final int STACK_BYTES = 16 << 10;
  private static final int MOST_CHECKS = 64;

  private final long errno = Libc.__ERRNO_LOCATION.pointer();
  private final long zeros = Arena.global().allocate(128, 8).address();
  private final long firstStack = Arena.global().allocate(STACK_BYTES, 16).address() + STACK_BYTES;
  private final MemorySegment errors = Arena.global().allocate(JAVA_INT, MOST_CHECKS);
  private final List<MemorySegment> contexts = new ArrayList<>();
  private final List<String> purposes = new ArrayList<>();
  private int calls;
  private int namespaces;

  Prelude() {
    // Contexts carry the signal mask of this thread, and the program is to start with none.
    Libc.PTHREAD_SIGMASK.call(SIG_SETMASK, zeros, 0);
  }

  /** The address of 128 bytes of zeros. */
  long zeros() {
    return zeros;
  }

  void clear() {
    calls = 0;
    namespaces = 0;
    purposes.clear();
    errors.fill((byte) 0);
  }

  /** Adds a call of up to five arguments. It counts towards the next {@link #check}. */
  void call(Libc function, long... arguments) {
    MemorySegment context = context(calls++);
    context.set(JAVA_LONG, LINK_OFFSET, context(calls).address());
    long[] all = new long[3 + arguments.length];
    all[0] = context.address();
    all[1] = function.address();
    all[2] = arguments.length;
    System.arraycopy(arguments, 0, all, 3, arguments.length);
    Libc.MAKECONTEXT.call(all);
  }

  /**
   * Gives the process a mount namespace from its birth, so that no failure can leave it without.
   */
  void ownMounts() {
    namespaces = CLONE_NEWNS;
  }

  /** Forgives the calls so far. It must come before the first {@link #check}. */
  void ignoreFailures() {
    call(Libc.MEMCPY, errno, zeros, Integer.BYTES);
  }

  /** Says what the calls since the last check are for. If one fails, the program does not run. */
  void check(String purpose) {
    long slot = errors.asSlice((long) Integer.BYTES * purposes.size(), Integer.BYTES).address();
    call(Libc.MEMCPY, slot, errno, Integer.BYTES);
    purposes.add(purpose);
  }

  /**
   * Makes the calls in a new process, and then runs the program there. Returns its pid, or minus
   * {@code errno}; {@link #refused} then tells whether a call was to blame.
   */
  int run(long program, MemorySegment arguments, MemorySegment environment) {
    long terminator = arguments.address() + arguments.byteSize() - Long.BYTES;
    call(Libc.MEMCPY, terminator, errno, Integer.BYTES);
    call(Libc.EXECVE, program, arguments.address(), environment.address());
    check(EXEC);
    call(Libc._EXIT, 1);
    int pid =
        Libc.CLONE.call(
            Libc.SETCONTEXT.address(),
            firstStack,
            CLONE_VM_VFORK_SIGCHLD | namespaces,
            context(0).address());
    Refused refused = refused();
    if (refused == null) {
      return pid;
    }
    Libc.WAITPID.call(pid, 0, 0);
    return -refused.errno();
  }

  @Nullable Refused refused() {
    for (int i = 0; i < purposes.size(); i++) {
      if (errors.getAtIndex(JAVA_INT, i) != 0) {
        return new Refused(purposes.get(i), errors.getAtIndex(JAVA_INT, i));
      }
    }
    return null;
  }

  private MemorySegment context(int index) {
    if (index == contexts.size()) {
      MemorySegment context = Arena.global().allocate(CONTEXT_BYTES + STACK_BYTES, 16);
      Libc.GETCONTEXT.call(context.address());
      context.set(JAVA_LONG, STACK_OFFSET, context.address() + CONTEXT_BYTES);
      context.set(JAVA_LONG, STACK_SIZE_OFFSET, STACK_BYTES);
      contexts.add(context);
    }
    return contexts.get(index);
  }
}
