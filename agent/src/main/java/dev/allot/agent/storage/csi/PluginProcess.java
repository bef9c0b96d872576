package dev.allot.agent.storage.csi;

import dev.allot.agent.linux.Libc;
import dev.allot.core.Millis;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a plugin running for as long as the agent does. */
final class PluginProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PluginProcess.class);

  /** Out of reach of the terminal's Ctrl-C, yet killed by the kernel if the agent is. */
  private static final List<String> WRAPPER =
      List.of("setsid", "setpriv", "--pdeathsig", "KILL", "--");

  private static final long SHORTEST_TURN_MILLIS = Millis.SECOND;
  private static final long GRACE_MILLIS = 5 * Millis.SECOND;
  private static final long MOST_LOG_BYTES = 16 << 20;

  private final ProcessBuilder builder = new ProcessBuilder();
  private final Path socket;
  private final Path log;
  private final Runnable onExit;
  private final Thread keeper = Thread.ofPlatform().name("plugin").daemon().unstarted(this::keep);

  PluginProcess(List<String> command, Path socket, Path log, Runnable onExit) {
    this.socket = socket;
    this.log = log;
    this.onExit = onExit;
    String endpoint = "unix://" + socket;
    builder.command().addAll(WRAPPER);
    command.forEach(word -> builder.command().add(word.replace("{endpoint}", endpoint)));
    builder.environment().remove("ALLOT_TOKEN");
    builder.environment().put("CSI_ENDPOINT", endpoint);
    builder
        .redirectInput(new File("/dev/null"))
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
  }

  void start() {
    keeper.start();
  }

  @Override
  public void close() {
    keeper.interrupt();
    try {
      keeper.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void keep() {
    try {
      while (true) {
        long next = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(SHORTEST_TURN_MILLIS);
        try {
          LOG.warn("A CSI plugin exited with {} and is launched again; see {}", run(), log);
          onExit.run();
        } catch (IOException e) {
          LOG.warn("Cannot launch a CSI plugin: {}", e.getMessage());
        }
        TimeUnit.NANOSECONDS.sleep(next - System.nanoTime());
      }
    } catch (InterruptedException closing) {
      // The plugin has been stopped.
    }
  }

  private int run() throws IOException, InterruptedException {
    Files.deleteIfExists(socket);
    Process process = builder.start();
    try {
      while (!process.waitFor(1, TimeUnit.MINUTES)) {
        if (log.toFile().length() > MOST_LOG_BYTES) {
          Files.write(log, new byte[0]);
        }
      }
      return process.exitValue();
    } finally {
      process.destroy();
      var _ = process.waitFor(GRACE_MILLIS, TimeUnit.MILLISECONDS);
      Libc.KILL.call(-process.pid(), Libc.SIGKILL);
    }
  }
}
