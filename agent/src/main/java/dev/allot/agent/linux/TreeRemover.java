package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Deletes a tree that a task made. The kernel itself refuses each step through a link or into a
 * mount, so a tree that changes meanwhile cannot lead elsewhere.
 */
public final class TreeRemover {
  private static final int SYS_OPENAT2 = 437;
  private static final int RESOLVE_NO_XDEV_NO_SYMLINKS = 0x01 | 0x04;
  private static final int AT_REMOVEDIR = 0x200;
  private static final int OWNER_ONLY = 0b111_000_000;
  private static final int ENTRY_LENGTH_OFFSET = 16;
  private static final int ENTRY_NAME_OFFSET = 19;

  /** Deeper directories are moved to the top, which bounds the stack and the open descriptors. */
  private static final int MAX_DEPTH = 64;

  private int top = -1;
  private boolean movedUp;

  private TreeRemover() {}

  /** Returns whether all of it is gone; mounts and the directories that lead to them stay. */
  public static boolean remove(Path parent, String name) {
    try (Arena arena = Arena.ofConfined()) {
      int directory = Libc.OPEN.call(Libc.text(arena, parent.toString()), Libc.O_PATH);
      if (directory < 0) {
        return false;
      }
      TreeRemover remover = new TreeRemover();
      boolean gone;
      do {
        remover.movedUp = false;
        gone = remover.remove(directory, Libc.text(arena, name), 0);
      } while (!gone && remover.movedUp);
      Libc.CLOSE.call(directory);
      return gone;
    }
  }

  private boolean remove(int parent, long name, int depth) {
    int unlinked = Libc.UNLINKAT.call(parent, name, 0);
    if (unlinked != -Libc.EISDIR) {
      return unlinked == 0 || unlinked == -Libc.ENOENT;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment how =
          arena.allocateFrom(JAVA_LONG, Libc.O_PATH, 0, RESOLVE_NO_XDEV_NO_SYMLINKS);
      int handle = Libc.SYSCALL.call(SYS_OPENAT2, parent, name, how.address(), how.byteSize());
      if (handle >= 0) {
        Libc.CHMOD.call(Libc.text(arena, "/proc/self/fd/" + handle), OWNER_ONLY);
        if (depth == MAX_DEPTH) {
          long newName = Libc.text(arena, UUID.randomUUID().toString());
          movedUp |= Libc.RENAMEAT.call(parent, name, top, newName) == 0;
        } else {
          top = depth == 0 ? handle : top;
          empty(Libc.OPENAT.call(handle, Libc.text(arena, "."), 0), depth, arena);
        }
        Libc.CLOSE.call(handle);
      }
    }
    return Libc.UNLINKAT.call(parent, name, AT_REMOVEDIR) == 0;
  }

  /** Names stay in native memory, since they need not be valid in any encoding. */
  private void empty(int directory, int depth, Arena arena) {
    if (directory < 0) {
      return;
    }
    MemorySegment memory = arena.allocate(8 << 10, 8);
    int size;
    while ((size = Libc.GETDENTS64.call(directory, memory.address(), memory.byteSize())) > 0) {
      for (long at = 0; at < size; at += memory.get(JAVA_SHORT, at + ENTRY_LENGTH_OFFSET)) {
        String name = memory.getString(at + ENTRY_NAME_OFFSET);
        if (!name.equals(".") && !name.equals("..")) {
          remove(directory, memory.address() + at + ENTRY_NAME_OFFSET, depth + 1);
        }
      }
    }
    Libc.CLOSE.call(directory);
  }
}
