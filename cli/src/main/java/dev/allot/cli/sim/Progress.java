package dev.allot.cli.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.cli.terminal.Terminal;
import dev.allot.core.event.Event;
import dev.allot.core.job.JobSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import dev.allot.sim.Simulation;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.commons.io.input.ProxyInputStream;

/** How far a run is, on standard error: redrawn on a screen, and now and then a line in a log. */
final class Progress implements Simulation.Observer, AutoCloseable {
  private static final String ERASE_LINE = "\r\033[K";

  private final boolean redraws = Terminal.canRedraw();
  private final long pauseNanos = Duration.ofMillis(redraws ? 200 : 5000).toNanos();
  private long shownAt = System.nanoTime();
  private boolean isOnScreen;
  private long bytes;
  private long jobs;
  private long done;

  /** The same bytes, counted. */
  InputStream reading(InputStream input) {
    return new ProxyInputStream(input) {
      @Override
      protected void afterRead(int count) {
        bytes += Math.max(0, count);
        show(() -> "read " + Units.format(Resources.DISK, bytes));
      }
    };
  }

  synchronized void expect(long moreJobs) {
    jobs += moreJobs;
  }

  @Override
  public void decided(Event event) {
    if (event instanceof Event.JobEnded) {
      countJob();
    }
  }

  @Override
  public void rejected(JobSpec job) {
    countJob();
  }

  /** Clears the screen's last line for what comes next. */
  @Override
  public synchronized void close() {
    if (isOnScreen) {
      isOnScreen = false;
      Terminal.writeErr(ERASE_LINE.getBytes(UTF_8));
    }
  }

  private synchronized void countJob() {
    done++;
    show(() -> "%d%%, %d of %d jobs".formatted(100 * done / jobs, done, jobs));
  }

  private synchronized void show(Supplier<String> state) {
    long now = System.nanoTime();
    if (now - shownAt >= pauseNanos) {
      shownAt = now;
      isOnScreen = redraws;
      if (redraws) {
        Terminal.writeErr((ERASE_LINE + state.get()).getBytes(UTF_8));
      } else {
        Terminal.note(state.get());
      }
    }
  }
}
