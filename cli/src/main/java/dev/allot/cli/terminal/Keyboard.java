package dev.allot.cli.terminal;

import dev.allot.agent.linux.Tty;
import dev.allot.api.terminal.Pty;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The user's own terminal, while it stands in for a remote one. */
public final class Keyboard {
  private static final Tty INPUT = new Tty(0);
  private static final Tty OUTPUT = new Tty(1);

  private static Tty.@Nullable Modes original;

  private Keyboard() {}

  /** Whether standard input and output are both terminals. */
  public static boolean hasScreen() {
    return INPUT.modes() != null && OUTPUT.modes() != null;
  }

  /** What a remote terminal should be like to fit this one. */
  public static Pty pty() {
    Tty.Size size = OUTPUT.size();
    return size == null
        ? new Pty(Pty.DEFAULT.rows(), Pty.DEFAULT.columns(), !hasScreen())
        : new Pty(size.rows(), size.columns(), !hasScreen());
  }

  /** The value of TERM, if it has a sound one. */
  public static @Nullable String type() {
    return Optional.ofNullable(System.getenv("TERM")).filter(Pty::isType).orElse(null);
  }

  /** Passes every key on as it is typed, until {@link #release} or the end of the process. */
  public static synchronized void take() {
    Tty.Modes modes = INPUT.modes();
    if (modes != null && hasScreen()) {
      Runtime.getRuntime().addShutdownHook(new Thread(Keyboard::release));
      original = modes;
      INPUT.set(modes.raw());
      Terminal.setRaw(true);
    }
  }

  /** Whether Ctrl-C signals this process rather than counts as a key. */
  public static synchronized void keepInterrupts(boolean keep) {
    if (original != null) {
      INPUT.set(keep ? original.raw().interruptible() : original.raw());
    }
  }

  public static synchronized void release() {
    if (original != null) {
      INPUT.set(original);
      original = null;
      Terminal.setRaw(false);
    }
  }
}
