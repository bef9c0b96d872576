package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.linux.Buffer;
import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.Spawner;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs a command inside a task: as its account, within its limits, and in its container. */
final class CommandProbe implements Probe {
  private static final int KEPT_CHARS = 200;
  private static final int NONE = -1;
  private static final Buffer BUFFER = new Buffer(64 << 10);

  private final Task task;
  private final List<String> command;
  private final Tasks tasks;
  private final EventLoop loop;
  private long runs;

  CommandProbe(Task task, List<String> command, Tasks tasks, EventLoop loop) {
    this.task = task;
    this.command = command;
    this.tasks = tasks;
    this.loop = loop;
  }

  @Override
  public Runnable start(Consumer<Optional<String>> verdict) {
    // No user's terminal has a dot in its name.
    Guest guest = new Guest(task, "health." + ++runs);
    Tail output = new Tail();
    try {
      tasks.enter(
          guest,
          task.origin().beside(command, List.of(guest.mark()), false),
          ends -> ends.add(output.open()),
          code -> {
            guest.killLeftovers();
            String words = output.close();
            verdict.accept(
                code == 0
                    ? Optional.empty()
                    : Optional.of(
                        "it exited with " + code + (words.isEmpty() ? "" : ": " + words)));
          });
    } catch (Spawner.Failure failure) {
      output.close();
      loop.after(0, () -> verdict.accept(Optional.of(String.valueOf(failure.getMessage()))));
    }
    return guest::kill;
  }

  /** The end of what one run prints. */
  private final class Tail {
    private int pipe = NONE;
    private String kept = "";

    int open() throws Spawner.Failure {
      Pipe ends = Pipe.open();
      pipe = ends.readEnd();
      loop.watch(pipe, EventLoop.READABLE, this::read);
      return ends.writeEnd();
    }

    /** Returns it as one line. */
    String close() {
      read();
      closePipe();
      return kept.replaceAll("[\\p{Cc}\\p{Cs} ]+", " ").strip();
    }

    private void read() {
      int count = pipe == NONE ? 0 : BUFFER.read(pipe);
      if (count > 0) {
        String all = kept + UTF_8.decode(BUFFER.bytes());
        kept = all.substring(Math.max(0, all.length() - KEPT_CHARS));
      } else if (count != -Libc.EAGAIN) {
        closePipe();
      }
    }

    private void closePipe() {
      if (pipe != NONE) {
        loop.close(pipe);
        pipe = NONE;
      }
    }
  }
}
