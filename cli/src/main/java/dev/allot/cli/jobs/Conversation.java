package dev.allot.cli.jobs;

import dev.allot.api.client.ApiException;
import dev.allot.api.client.RemoteTerminal;
import dev.allot.api.client.UnreachableException;
import dev.allot.api.terminal.Pty;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.api.terminal.TerminalState;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Keyboard;
import dev.allot.cli.terminal.Signals;
import dev.allot.cli.terminal.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Joins this process's standard streams and window to a terminal in a task. */
final class Conversation {
  private static final Duration PRESENCE_INTERVAL = Duration.ofSeconds(10);

  private final RemoteTerminal remote;
  private final boolean withPty;
  private final Runnable farewell;
  private final AtomicBoolean interrupted = new AtomicBoolean();
  private volatile boolean inOutage;
  private volatile boolean leaving;

  /** {@code farewell} is run when the user leaves before the command has ended. */
  Conversation(RemoteTerminal remote, boolean withPty, Runnable farewell) {
    this.farewell = farewell;
    this.remote = remote;
    this.withPty = withPty;
  }

  /** Returns the command's exit code. However this ends, the remote terminal is closed. */
  int hold() {
    try {
      Signals.onStop(this::leave);
      Signals.onInterrupt(this::interrupt);
      if (withPty) {
        Keyboard.take();
        Signals.onResize(this::resize);
      }
      Thread.ofPlatform().daemon().start(() -> quietly(this::passInput));
      Thread.ofPlatform().daemon().start(this::stayPresent);
      return remote.read(Conversation::show, this::outage);
    } catch (ApiException closed) {
      if (leaving) {
        return Failure.INTERRUPTED;
      }
      throw closed;
    } finally {
      Keyboard.release();
      hangUp();
    }
  }

  /** Hangs up and exits. */
  private void leave() {
    leaving = true;
    Keyboard.release();
    if (!inOutage) {
      quietly(farewell);
    }
    hangUp();
    System.exit(Failure.INTERRUPTED);
  }

  private void hangUp() {
    if (!inOutage) {
      quietly(() -> remote.call(new TerminalCall.Close()));
    }
  }

  /** For a Ctrl-C that is not passed on as a key. The second one is for this process. */
  private void interrupt() {
    if (inOutage || interrupted.getAndSet(true)) {
      leave();
    } else {
      quietly(() -> remote.call(new TerminalCall.Interrupt()));
    }
  }

  private void passInput() {
    byte[] buffer = new byte[TerminalCall.MAX_WRITE_BYTES];
    try {
      for (int count; (count = System.in.read(buffer)) >= 0; ) {
        remote.write(Arrays.copyOf(buffer, count), false);
      }
    } catch (IOException e) {
      Terminal.note("cannot read the input: " + e.getMessage());
    }
    remote.write(new byte[0], true);
  }

  /** Reads stop while the output waits for a pager, and that is no sign of a user who has gone. */
  private void stayPresent() {
    resize();
    while (true) {
      LockSupport.parkNanos(PRESENCE_INTERVAL.toNanos());
      quietly(remote::showPresence);
    }
  }

  private synchronized void resize() {
    if (withPty && Keyboard.hasScreen()) {
      Pty size = Keyboard.pty();
      quietly(() -> remote.call(new TerminalCall.Resize(size.rows(), size.columns())));
    }
  }

  private void outage(@Nullable String trouble) {
    inOutage = trouble != null;
    Keyboard.keepInterrupts(inOutage);
    Terminal.note(inOutage ? trouble + "; waiting for it, and Ctrl-C leaves" : "connected again");
    if (!inOutage) {
      resize();
    }
  }

  private static void show(TerminalState state) {
    Terminal.writeOut(state.stdout());
    Terminal.writeErr(state.stderr());
  }

  private static void quietly(Runnable call) {
    try {
      call.run();
    } catch (ApiException | UnreachableException | Failure e) {
      // The thread that reads meets the same trouble, and reports it.
    }
  }
}
