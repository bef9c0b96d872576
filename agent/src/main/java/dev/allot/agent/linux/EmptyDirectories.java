package dev.allot.agent.linux;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/**
 * Removes empty directories without waiting for the disk. Freeing one's block can take as long as a
 * sync, and happens when its last descriptor is closed, so that is left to another thread.
 */
public final class EmptyDirectories {
  private static final int O_NOFOLLOW =
      System.getProperty("os.arch").equals("amd64") ? 0x20000 : 0x8000;
  private static final int MOST_OPEN = 64;

  private final BlockingQueue<Integer> open = new ArrayBlockingQueue<>(MOST_OPEN);

  public EmptyDirectories() {
    Thread.ofPlatform().name("directories").daemon().start(this::closeAll);
  }

  /** Returns whether it is gone: false if it is not empty, or was never there. */
  public boolean remove(Path directory) {
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      descriptor = Libc.OPEN.call(Libc.text(arena, directory.toString()), Libc.O_PATH | O_NOFOLLOW);
    }
    boolean removed = directory.toFile().delete();
    if (descriptor >= 0 && !(removed && open.offer(descriptor))) {
      Libc.CLOSE.call(descriptor);
    }
    return removed;
  }

  private void closeAll() {
    try {
      while (true) {
        Libc.CLOSE.call(open.take());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
