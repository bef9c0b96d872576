package dev.allot.agent.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Tells the event loop which files of a directory have changed. */
public final class DirectoryWatcher {
  /** Given in place of a name when events were lost, so that any file may have changed. */
  public static final String ANY = "";

  /** Modified, touched, moved in or created. */
  public static final int TOUCHED = 0x2 | 0x4 | 0x80 | 0x100;

  public static final int DELETED = 0x200;

  private static final int QUEUE_OVERFLOW = -1;

  private final int inotify = Libc.INOTIFY_INIT1.call(Libc.O_NONBLOCK);
  private final Buffer buffer = new Buffer(16 << 10);
  private final Map<Integer, Consumer<String>> watchers = new HashMap<>();

  public DirectoryWatcher(EventLoop loop) throws IOException {
    if (inotify < 0) {
      throw new IOException("cannot watch files; raise the sysctl fs.inotify.max_user_instances");
    }
    loop.watch(inotify, EventLoop.READABLE, this::read);
  }

  public void watch(Path directory, int events, Consumer<String> onChange) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long path = Libc.text(arena, directory.toString());
      int watch = Libc.INOTIFY_ADD_WATCH.call(inotify, path, events);
      if (watch < 0) {
        throw new IOException("cannot watch files; raise the sysctl fs.inotify.max_user_watches");
      }
      watchers.put(watch, onChange);
    }
  }

  private void read() {
    buffer.read(inotify);
    for (ByteBuffer events = buffer.bytes(); events.hasRemaining(); ) {
      int watch = events.getInt();
      events.getLong(); // The kind of event, and a cookie for renames.
      byte[] paddedName = new byte[events.getInt()];
      events.get(paddedName);
      Consumer<String> watcher = watchers.get(watch);
      if (watch == QUEUE_OVERFLOW) {
        watchers.values().forEach(each -> each.accept(ANY));
      } else if (watcher != null) {
        watcher.accept(new String(paddedName, UTF_8).trim());
      }
    }
  }
}
