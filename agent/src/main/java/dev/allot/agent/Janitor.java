package dev.allot.agent;

import dev.allot.agent.linux.TreeRemover;
import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.Workspace;
import dev.allot.core.Millis;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what ended attempts left. A modification time tells when its attempt ended. */
final class Janitor {
  /** How long things are kept, and how much; beyond that the oldest logs go early. */
  record Retention(long scratchMillis, long logMillis, int mostLogs, long mostLogBytes) {
    static final Retention DEFAULT = new Retention(Millis.DAY, 7 * Millis.DAY, 200_000, 10L << 30);
  }

  private record Log(String name, long endedAt) {}

  private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);

  private final DataDirectory data;
  private final Retention retention;

  Janitor(DataDirectory data, Retention retention) {
    this.data = data;
    this.retention = retention;
  }

  /** {@code live} names the attempts that were unacknowledged at {@code now}. */
  void sweep(Set<String> live, long now) {
    sweep(data.workspace(), live, now);
    sweepLogs(live, now);
  }

  /** The same for the workspaces of other accounts, which are all in one directory. */
  void sweepWorkspaces(Path directory, Set<String> live, long now) {
    for (String account : list(directory)) {
      sweep(new Workspace(directory.resolve(account)), live, now);
    }
  }

  private void sweep(Workspace workspace, Set<String> live, long now) {
    for (Path directory : List.of(workspace.scratch(), workspace.checkpoints())) {
      for (String name : list(directory)) {
        // The directory's own time counts once the log has gone early.
        long endedAt =
            Math.max(
                data.logs().resolve(name).toFile().lastModified(),
                directory.resolve(name).toFile().lastModified());
        if (!live.contains(name) && now - endedAt > retention.scratchMillis()) {
          remove(directory, name);
        }
      }
    }
  }

  private void sweepLogs(Set<String> live, long now) {
    List<Log> logs = new ArrayList<>();
    for (String name : list(data.logs())) {
      if (!live.contains(name) && !name.endsWith(DataDirectory.TAIL_SUFFIX)) {
        logs.add(new Log(name, data.logs().resolve(name).toFile().lastModified()));
      }
    }
    // These may be of attempts that are newer than the list of live ones.
    logs.removeIf(log -> log.endedAt() >= now - Millis.SECOND);
    logs.sort(Comparator.comparingLong(Log::endedAt).reversed());
    long count = 0;
    long bytes = 0;
    for (Log log : logs) {
      String tail = log.name() + DataDirectory.TAIL_SUFFIX;
      count++;
      bytes += data.logs().resolve(log.name()).toFile().length();
      for (String segment : list(data.logs().resolve(tail))) {
        bytes += new File(data.logs().resolve(tail).toFile(), segment).length();
      }
      if (now - log.endedAt() > retention.logMillis()
          || count > retention.mostLogs()
          || bytes > retention.mostLogBytes()) {
        remove(data.logs(), tail);
        remove(data.logs(), log.name());
      }
    }
  }

  private static void remove(Path directory, String name) {
    if (!TreeRemover.remove(directory, name)) {
      LOG.warn("Cannot remove all of {}/{}; is something mounted in it?", directory, name);
    }
  }

  private static String[] list(Path directory) {
    return Objects.requireNonNullElse(directory.toFile().list(), new String[0]);
  }
}
