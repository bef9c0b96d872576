package dev.allot.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.Texts;
import dev.allot.api.wire.Json;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * Results go to standard output and everything else to standard error. Lines are made printable
 * here, so no name can steer a terminal. Unlike {@link System#out}, a lost result is a failure.
 */
public final class Terminal {
  private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);

  /** Whether the screen is in raw mode, where a line end does not return the cursor. */
  private static volatile boolean raw;

  private Terminal() {}

  static void setRaw(boolean isRaw) {
    raw = isRaw;
  }

  public static void print(String line) {
    print(List.of(line));
  }

  public static void print(List<String> lines) {
    StringBuilder text = new StringBuilder();
    for (String line : lines) {
      text.append(Texts.printable(line)).append('\n');
    }
    writeOut(text.toString().getBytes(UTF_8));
  }

  /** One line of JSON. */
  public static void printJson(Object value) {
    writeOut((Json.text(value) + "\n").getBytes(UTF_8));
  }

  /** A result as JSON, or else as the lines that {@code forPeople} makes of it. */
  public static <T> void show(boolean json, T result, Function<T, List<String>> forPeople) {
    if (json) {
      printJson(result);
    } else {
      print(forPeople.apply(result));
    }
  }

  public static void note(String line) {
    String note = "allot: " + Texts.printable(line);
    writeErr((raw ? "\r\n" + note + "\r\n" : note + "\n").getBytes(UTF_8));
  }

  public static void warn(List<String> warnings) {
    warnings.forEach(warning -> note("warning: " + warning));
  }

  public static void trace(Throwable error) {
    error.printStackTrace(System.err);
  }

  public static void writeOut(byte[] bytes) {
    try {
      OUT.write(bytes);
    } catch (IOException e) {
      throw "Broken pipe".equals(e.getMessage())
          ? Failure.readerGone()
          : Failure.failed("cannot write the output: " + e.getMessage());
    }
  }

  public static void writeErr(byte[] bytes) {
    System.err.write(bytes, 0, bytes.length);
    System.err.flush();
  }

  /** Whether standard error is a screen on which a line can be redrawn. */
  public static boolean canRedraw() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
          && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException e) {
      return false;
    }
  }
}
