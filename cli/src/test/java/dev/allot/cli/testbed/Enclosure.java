package dev.allot.cli.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.cli.harness.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a program in namespaces of its own, with no route to the machine's network and with its
 * temporary files in memory. The kernel takes all of it away when the program ends, or the thread
 * that started it.
 */
public final class Enclosure {
  private static final String NAMESPACES =
      "setpriv --pdeathsig KILL unshare --net --mount --ipc --pid --mount-proc --kill-child";

  /** The shell stays as process 1, to reap orphans. */
  private static final String INIT =
      "mount -t tmpfs tmpfs /run && mount -t tmpfs tmpfs /dev/shm && \"$@\"; exit";

  private Enclosure() {}

  /** Skips the test where it cannot have a network of its own. */
  public static void assumeAvailable() throws IOException, InterruptedException {
    assumeTrue(System.getProperty("user.name").equals("root"), "needs root");
    Process probe =
        new ProcessBuilder(
                "sh",
                "-c",
                NAMESPACES + " sh -c 'ip link add type bridge && ip link add type veth'")
            .redirectErrorStream(true)
            .start();
    List<String> said = probe.inputReader().lines().toList();
    assumeTrue(probe.waitFor() == 0, "needs ip from iproute2, and namespaces: " + said);
  }

  /** Prints what the class's {@code main} prints, and fails with its errors if it fails. */
  public static void run(Class<?> main, Duration patience)
      throws IOException, InterruptedException {
    // A build may need the network, so any is done first.
    new Sandbox().close();
    List<String> command = new ArrayList<>(List.of(NAMESPACES.split(" ", -1)));
    command.addAll(List.of("bash", "-c", INIT, "init", "timeout", patience.toSeconds() + "s"));
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=/dev/shm",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (BufferedReader output = process.inputReader()) {
      List<String> said = output.lines().peek(System.out::println).toList();
      assertThat(process.waitFor())
          .withFailMessage(
              () -> "exit code " + process.exitValue() + "\n" + String.join("\n", said))
          .isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  /** For code that changes the network and mounts, which must never be the machine's own. */
  static void requireInside() throws IOException {
    assertThat(Files.readString(Path.of("/proc/1/cmdline"))).as("process 1").contains(INIT);
  }
}
