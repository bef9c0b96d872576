package dev.allot.cli.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.wire.JobStatus;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.TaskCounts;

/** A job's progress on the last line of standard error, if that is a screen. */
final class ProgressBar {
  private static final int WIDTH = 24;
  private static final boolean VISIBLE = Terminal.canRedraw();
  private static final String ERASE_LINE = "\r\033[K";

  /** A line that wrapped could not be redrawn. */
  private static final String WRAP_OFF = "\033[?7l";

  private static final String WRAP_ON = "\033[?7h";

  private ProgressBar() {}

  static void draw(JobStatus job) {
    TaskCounts tasks = job.tasks();
    // Fewer than its count, if only some tasks run.
    int all =
        tasks.pending()
            + tasks.running()
            + tasks.succeeded()
            + tasks.failed()
            + tasks.cancelled()
            + tasks.preempted();
    String progress = job.kind() == JobKind.SERVICE ? JobWords.tasks(job) : line(tasks, all);
    write(
        ERASE_LINE
            + WRAP_OFF
            + "job "
            + job.id()
            + " "
            + progress
            + (job.hold() ? ", on hold" : "")
            + WRAP_ON);
  }

  static void clear() {
    write(ERASE_LINE);
  }

  /** Such as {@code [######===.......] 6/16 3 running, 7 pending, 6 succeeded}. */
  static String line(TaskCounts tasks, int count) {
    int over = count - tasks.pending() - tasks.running();
    int filled = WIDTH * over / count;
    int begun = Math.ceilDiv(WIDTH * (over + tasks.running()), count);
    String bar = "#".repeat(filled) + "=".repeat(begun - filled) + ".".repeat(WIDTH - begun);
    return "[" + bar + "] " + over + "/" + count + "  " + Words.tasks(tasks);
  }

  private static void write(String text) {
    if (VISIBLE) {
      Terminal.writeErr(text.getBytes(UTF_8));
    }
  }
}
