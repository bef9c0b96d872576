package dev.allot.agent.supervisor;

import dev.allot.agent.linux.DirectoryWatcher;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Reports the checkpoints of running tasks. Events only say when to look: the time is the file's
 * own, so neither the limit on reports nor a lost event can lose the last one.
 */
final class Checkpoints {
  private static final long QUIET_MILLIS = 1000;
  private static final int AT_SYMLINK_NOFOLLOW = 0x100;

  private final DataDirectory data;
  private final EventLoop loop;
  private final DirectoryWatcher files;
  private final Consumer<Report> reports;
  private final Map<String, Watch> running = new HashMap<>();

  Checkpoints(
      DataDirectory data, EventLoop loop, DirectoryWatcher files, Consumer<Report> reports) {
    this.data = data;
    this.loop = loop;
    this.reports = reports;
    this.files = files;
  }

  /** To be called when the directory may be a new one. */
  void watchDirectory(Workspace workspace) throws IOException {
    files.watch(workspace.checkpoints(), DirectoryWatcher.TOUCHED, this::touched);
  }

  void watch(AttemptId attempt, Workspace workspace) {
    running.put(DataDirectory.name(attempt), new Watch(attempt, workspace.checkpoint(attempt)));
  }

  /** Stops watching, and returns the time of the last checkpoint or 0. */
  long finish(AttemptId attempt) {
    long savedAt = last(attempt);
    running.remove(DataDirectory.name(attempt));
    return savedAt;
  }

  long last(AttemptId attempt) {
    Watch watch = running.get(DataDirectory.name(attempt));
    return watch == null
        ? changeTime(data.workspace().checkpoint(attempt))
        : Math.max(changeTime(watch.file), watch.reported);
  }

  private void touched(String name) {
    Watch watch = running.get(name);
    if (name.equals(DirectoryWatcher.ANY)) {
      running.values().forEach(Watch::look);
    } else if (watch != null) {
      watch.look();
    }
  }

  /** Unlike the modification time, a task cannot set this one, nor copy it from an old file. */
  private static long changeTime(Path file) {
    try {
      return exists(file)
          ? ((FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS))
              .toMillis()
          : 0;
    } catch (IOException deleted) {
      return 0;
    }
  }

  /** Most tasks make none, and the JDK throws and catches an exception to find that out. */
  private static boolean exists(Path file) {
    try (Arena arena = Arena.ofConfined()) {
      long path = Libc.text(arena, file.toString());
      return Libc.FACCESSAT.call(Libc.AT_FDCWD, path, 0, Libc.AT_EACCESS | AT_SYMLINK_NOFOLLOW)
          == 0;
    }
  }

  private final class Watch {
    private final AttemptId attempt;
    private final Path file;
    private long reported;
    private boolean quiet;

    Watch(AttemptId attempt, Path file) {
      this.attempt = attempt;
      this.file = file;
    }

    void look() {
      long savedAt = quiet ? 0 : changeTime(file);
      if (savedAt > reported && running.containsKey(DataDirectory.name(attempt))) {
        reported = savedAt;
        reports.accept(new Report.Checkpointed(attempt, savedAt));
        quiet = true;
        loop.after(QUIET_MILLIS, this::lookAgain);
      }
    }

    private void lookAgain() {
      quiet = false;
      look();
    }
  }
}
