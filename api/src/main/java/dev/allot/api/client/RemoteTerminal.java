package dev.allot.api.client;

import dev.allot.api.terminal.Interactive;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.api.terminal.TerminalState;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One terminal in one attempt. One thread may read while another writes. Reads and writes wait for
 * a server that is away for as long as the node would keep the terminal.
 */
public final class RemoteTerminal {
  private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

  private final Client client;
  private final String job;
  private final int task;
  private final String name;
  private volatile @Nullable Integer attempt;
  private long written;

  private RemoteTerminal(Client client, String job, int task, String name) {
    this.client = client;
    this.job = job;
    this.task = task;
    this.name = name;
  }

  /** The terminal of an interactive job that has started. */
  public static RemoteTerminal ofJob(Client client, String job) {
    return new RemoteTerminal(client, job, 0, Interactive.TERMINAL);
  }

  /** Starts a command in a task's running attempt. */
  public static RemoteTerminal open(Client client, String job, int task, TerminalCall.Open open) {
    RemoteTerminal terminal = new RemoteTerminal(client, job, task, UUID.randomUUID().toString());
    terminal.attempt = terminal.call(open).attempt();
    return terminal;
  }

  /** Makes one try. */
  public TerminalState call(TerminalCall call) {
    return client.terminal(job, name, Query.NONE.with("task", task).with("attempt", attempt), call);
  }

  /** Keeps the node from taking the user for gone. */
  public void showPresence() {
    call(new TerminalCall.Write(0, new byte[0], false));
  }

  /**
   * Hands over each piece of output exactly once, and returns the exit code.
   *
   * @param onOutage given the trouble when the terminal cannot be reached, and null when it is back
   */
  public int read(Consumer<TerminalState> reader, Consumer<@Nullable String> onOutage) {
    for (long piece = 0; ; ) {
      TerminalState state = patiently(new TerminalCall.Read(piece), onOutage);
      reader.accept(state);
      if (state.exitCode() != null) {
        return state.exitCode();
      }
      piece = state.next();
    }
  }

  /** Returns when the terminal has taken all of it. {@code end} says that no input follows. */
  public void write(byte[] bytes, boolean end) {
    long start = written;
    do {
      byte[] rest = Arrays.copyOfRange(bytes, (int) (written - start), bytes.length);
      written = patiently(new TerminalCall.Write(written, rest, end), _ -> {}).taken();
    } while (written < start + bytes.length);
  }

  private TerminalState patiently(TerminalCall call, Consumer<@Nullable String> onOutage) {
    while (true) {
      try {
        return call(call);
      } catch (UnreachableException e) {
        onOutage.accept(String.valueOf(e.getMessage()));
        awaitReturn();
        onOutage.accept(null);
      }
    }
  }

  /** Does not try a read, which may be held for long. */
  private void awaitReturn() {
    long deadline = System.nanoTime() + Duration.ofMillis(Interactive.PATIENCE_MILLIS).toNanos();
    while (true) {
      LockSupport.parkNanos(RETRY_PAUSE.toNanos());
      try {
        showPresence();
        return;
      } catch (UnreachableException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
      }
    }
  }
}
