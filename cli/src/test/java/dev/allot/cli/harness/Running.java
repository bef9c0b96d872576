package dev.allot.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.wire.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A command that was started, with what it has written so far. */
public record Running(Process process, Path outFile, Path errFile) {
  public String out() {
    return read(outFile);
  }

  public String err() {
    return read(errFile);
  }

  /** Waits for its end, which must come with this code. */
  public Running exits(int code) {
    return exits(code, Sandbox.PATIENCE);
  }

  Running exits(int code, Duration patience) {
    Sandbox.await()
        .atMost(patience)
        .untilAsserted(() -> assertThat(process.isAlive()).as(this::toString).isFalse());
    assertThat(process.exitValue()).as(this::toString).isEqualTo(code);
    return this;
  }

  /** The result of a command that must succeed, without its line end. */
  public String result() {
    return exits(0).out().stripTrailing();
  }

  public JsonNode json() throws IOException {
    return Json.MAPPER.readTree(result());
  }

  /** Waits until standard output or standard error contains the text. */
  public Running says(String text) {
    Sandbox.await().until(() -> !process.isAlive() || (out() + err()).contains(text));
    assertThat(out() + err()).contains(text);
    return this;
  }

  public Running signal(String name) throws IOException, InterruptedException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.waitFor()).isZero();
    return this;
  }

  @Override
  public String toString() {
    return "stdout:\n" + out() + "\nstderr:\n" + err();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
