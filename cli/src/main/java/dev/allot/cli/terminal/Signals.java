package dev.allot.cli.terminal;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets a command decide what Ctrl-C means. A shutdown hook could neither see a second Ctrl-C nor
 * choose the exit code.
 */
public final class Signals {
  /** {@code timeout} and others signal both a process and its group, which is one request. */
  private static final Duration ECHO = Duration.ofMillis(300);

  private Signals() {}

  /** Completes at the first signal. A second one ends the process at once. */
  public static CompletableFuture<Void> stopRequest() {
    CompletableFuture<Void> request = new CompletableFuture<>();
    onStop(
        () -> {
          if (!request.complete(null)) {
            Runtime.getRuntime().halt(Failure.INTERRUPTED);
          }
        });
    return request;
  }

  /** Runs the action on a new thread at each INT, TERM or HUP that the process does not ignore. */
  public static void onStop(Runnable action) {
    Runnable once = withoutEchoes(action);
    List.of("INT", "TERM", "HUP").forEach(name -> on(name, once));
  }

  /** Takes INT over from {@link #onStop}. */
  public static void onInterrupt(Runnable action) {
    on("INT", withoutEchoes(action));
  }

  public static void onResize(Runnable action) {
    on("WINCH", action);
  }

  private static Runnable withoutEchoes(Runnable action) {
    AtomicLong last = new AtomicLong(System.nanoTime() - ECHO.toNanos());
    return () -> {
      long now = System.nanoTime();
      if (now - last.getAndSet(now) >= ECHO.toNanos()) {
        action.run();
      }
    };
  }

  private static void on(String name, Runnable action) {
    // By reflection, because javac warns of sun.misc.Signal and the warning cannot be suppressed.
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handler},
              (_, _, _) -> {
                action.run();
                return null;
              });
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this Java runtime lacks the module jdk.unsupported", e);
    }
  }
}
