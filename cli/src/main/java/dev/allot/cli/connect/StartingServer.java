package dev.allot.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An {@code up} or {@code server} of this user's that was started just before this command, as by
 * {@code allot up &}. It may still be the launcher's shell, so only the list of processes shows it.
 */
record StartingServer(ProcessHandle process, boolean hasAgent) {
  private static final Pattern COMMAND = Pattern.compile("(.*/)?allot|dev\\.allot\\.cli\\.Allot");
  private static final Duration JUST_BEFORE = Duration.ofSeconds(20);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(50);

  static Optional<StartingServer> find() {
    ProcessHandle.Info self = ProcessHandle.current().info();
    Instant earliest = self.startInstant().orElseGet(Instant::now).minus(JUST_BEFORE);
    return ProcessHandle.allProcesses()
        .flatMap(
            process -> {
              ProcessHandle.Info info = process.info();
              boolean candidate =
                  info.user().equals(self.user())
                      && info.startInstant().filter(earliest::isBefore).isPresent();
              return candidate ? of(process).stream() : Stream.empty();
            })
        .findFirst();
  }

  /** Returns early if the server has failed to start. */
  void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean() && isRunning() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  /** Unlike {@code isAlive}, this is false of a process that its shell has yet to reap. */
  private boolean isRunning() {
    return process.info().command().isPresent();
  }

  private static Optional<StartingServer> of(ProcessHandle process) {
    List<String> words = strings(process, "cmdline");
    for (int i = 1; i < words.size(); i++) {
      if (COMMAND.matcher(words.get(i - 1)).matches()) {
        String command = words.get(i);
        return List.of("up", "server").contains(command) && announcesHere(process)
            ? Optional.of(new StartingServer(process, command.equals("up")))
            : Optional.empty();
      }
    }
    return Optional.empty();
  }

  private static boolean announcesHere(ProcessHandle process) {
    return homes(process).equals(homes(ProcessHandle.current()));
  }

  private static List<String> homes(ProcessHandle process) {
    return strings(process, "environ").stream()
        .filter(entry -> entry.startsWith("HOME=") || entry.startsWith("XDG_STATE_HOME="))
        .sorted()
        .toList();
  }

  private static List<String> strings(ProcessHandle process, String file) {
    try {
      byte[] bytes = Files.readAllBytes(Path.of("/proc", Long.toString(process.pid()), file));
      return Arrays.asList(new String(bytes, UTF_8).split("\0", -1));
    } catch (IOException gone) {
      return List.of();
    }
  }
}
