package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.core.Millis;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks, again and again, that the node has its GPUs and passes its health command. */
final class Health {
  private static final int KEPT_BYTES = 300;

  /** A process that the command left behind may keep its output open. */
  private static final long OUTPUT_MILLIS = Millis.SECOND;

  private final HealthChecks checks;
  private final Gpus gpus;
  private final CompletableFuture<Void> firstCheck = new CompletableFuture<>();
  private volatile @Nullable String fault;

  Health(HealthChecks checks, Gpus gpus) {
    this.checks = checks;
    this.gpus = gpus;
  }

  /** Returns when the agent is closed. {@code onFault} is told of every check that fails. */
  void watch(CompletableFuture<Void> closed, Consumer<String> onFault) {
    do {
      Optional<String> found =
          gpus.fault()
              .or(() -> Optional.ofNullable(checks.command()).flatMap(it -> run(it, closed)));
      fault = found.orElse(null);
      firstCheck.complete(null);
      found.ifPresent(onFault);
    } while (!Futures.completes(closed, checks.intervalMillis()));
  }

  /** Waits for the first check, so that an unfit node is given no task when it joins. */
  void awaitFirstCheck() {
    firstCheck.join();
  }

  /** What the last check found. */
  @Nullable String fault() {
    return fault;
  }

  private Optional<String> run(String command, CompletableFuture<Void> closed) {
    ProcessBuilder builder =
        new ProcessBuilder("/bin/sh", "-c", command)
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true);
    builder.environment().remove("ALLOT_TOKEN");
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      return Optional.of("the health command cannot be started: " + e.getMessage());
    }
    CompletableFuture<String> output =
        CompletableFuture.supplyAsync(
            () -> lastLine(process.getInputStream()), Thread::startVirtualThread);
    Future<?> over = CompletableFuture.anyOf(process.onExit(), closed);
    Futures.completes(over, checks.timeoutMillis());
    if (process.isAlive()) {
      var descendants = process.descendants().toList();
      process.toHandle().destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      return closed.isDone()
          ? Optional.empty()
          : Optional.of(
              "the health command did not end in " + Millis.format(checks.timeoutMillis()));
    } else if (process.exitValue() == 0) {
      return Optional.empty();
    }
    String said = Futures.completes(output, OUTPUT_MILLIS) ? output.join() : "";
    return Optional.of(
        "the health command failed with code "
            + process.exitValue()
            + (said.isEmpty() ? "" : ": " + said));
  }

  private static String lastLine(InputStream output) {
    byte[] tail = new byte[2 * KEPT_BYTES];
    int length = 0;
    try (output) {
      for (int read; (read = output.read(tail, length, tail.length - length)) >= 0; ) {
        length += read;
        if (length == tail.length) {
          System.arraycopy(tail, KEPT_BYTES, tail, 0, KEPT_BYTES);
          length = KEPT_BYTES;
        }
      }
    } catch (IOException closed) {
      // What came before that is all there is.
    }
    String text = new String(tail, 0, length, UTF_8).strip();
    return text.substring(text.lastIndexOf('\n') + 1);
  }
}
