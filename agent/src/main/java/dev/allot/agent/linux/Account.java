package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user of this machine, as its name service has it. */
public record Account(String name, int uid, int gid, List<Integer> groups, String home) {
  private static final int ENTRY_BYTES = 48;
  private static final int UID_OFFSET = 16;
  private static final int GID_OFFSET = 20;
  private static final int HOME_OFFSET = 32;
  private static final int TEXT_BYTES = 64 << 10;
  private static final int MOST_GROUPS = 65_536;
  private static final int UNCHANGED = -1;

  /** Ends {@link #lendToThread}. */
  public interface Loan extends AutoCloseable {
    @Override
    void close();
  }

  public static boolean isRoot() {
    return Libc.GETEUID.call() == 0;
  }

  /** Null if there is no such account. This may wait for a directory server. */
  public static @Nullable Account find(String name) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long text = Libc.text(arena, name);
      MemorySegment entry = arena.allocate(ENTRY_BYTES, 8);
      MemorySegment found = arena.allocate(JAVA_LONG);
      long texts = arena.allocate(TEXT_BYTES).address();
      int error = Libc.GETPWNAM_R.call(text, entry.address(), texts, TEXT_BYTES, found.address());
      if (error != 0 && error != Libc.ENOENT) {
        throw new IOException("cannot look up the account " + name + ": " + Libc.describe(error));
      } else if (found.get(JAVA_LONG, 0) == 0 || name.contains("\0")) {
        return null;
      }
      int gid = entry.get(JAVA_INT, GID_OFFSET);
      MemorySegment groups = arena.allocate(JAVA_INT, MOST_GROUPS);
      long room = arena.allocateFrom(JAVA_INT, MOST_GROUPS).address();
      int count = Libc.GETGROUPLIST.require(text, gid, groups.address(), room);
      return new Account(
          name,
          entry.get(JAVA_INT, UID_OFFSET),
          gid,
          Arrays.stream(groups.toArray(JAVA_INT), 0, count).boxed().toList(),
          Libc.textAt(entry.get(JAVA_LONG, HOME_OFFSET)));
    }
  }

  /**
   * Gives the calling thread of a root process this account's rights and no others. Its real user
   * stays root, so the account can neither signal nor trace it.
   */
  public Loan lendToThread() throws IOException {
    Arena arena = Arena.ofAuto();
    int count = Libc.GETGROUPS.require(0, 0);
    MemorySegment ownGroups = arena.allocate(JAVA_INT, count);
    Libc.GETGROUPS.require(count, ownGroups.address());
    int ownGid = Libc.GETEGID.call();
    Loan loan =
        () -> {
          Libc.SYSCALL.call(Syscall.SETRESUID.number(), UNCHANGED, 0, UNCHANGED);
          Libc.SYSCALL.call(Syscall.SETRESGID.number(), UNCHANGED, ownGid, UNCHANGED);
          Libc.SYSCALL.call(Syscall.SETGROUPS.number(), count, ownGroups.address());
        };
    try (Arena brief = Arena.ofConfined()) {
      Libc.SYSCALL.require(Syscall.SETGROUPS.number(), groups.size(), groupsIn(brief));
      Libc.SYSCALL.require(Syscall.SETRESGID.number(), UNCHANGED, gid, UNCHANGED);
      Libc.SYSCALL.require(Syscall.SETRESUID.number(), UNCHANGED, uid, UNCHANGED);
    } catch (IOException e) {
      loan.close();
      throw e;
    }
    return loan;
  }

  long groupsIn(Arena arena) {
    return arena.allocateFrom(JAVA_INT, groups.stream().mapToInt(it -> it).toArray()).address();
  }
}
