package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Outside programs that tests run. */
final class Programs {
  private Programs() {}

  /** Skips the test if the program is not installed, except in CI, where that is a failure. */
  static ProcessBuilder command(String... command) {
    boolean installed =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, command[0])));
    assumeTrue(installed || "true".equals(System.getenv("CI")), command[0] + " is not installed");
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  /** Runs a command that must succeed, and returns what it printed. */
  static String run(String input, String... command) throws IOException, InterruptedException {
    Process process = command(command).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
