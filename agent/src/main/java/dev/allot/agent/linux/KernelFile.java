package dev.allot.agent.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringTokenizer;

/** The small text files of /proc and of cgroups, any of which may vanish or be forbidden. */
public final class KernelFile {
  private static final int FIRST_BYTES = 4096;

  private KernelFile() {}

  /** Empty if it cannot be read. */
  public static String read(String file) {
    try (InputStream in = new FileInputStream(file)) {
      // readAllBytes would ask for a size, which these files lack, and take 16 KiB for each.
      byte[] bytes = new byte[FIRST_BYTES];
      int length = 0;
      for (int count; (count = in.read(bytes, length, bytes.length - length)) > 0; ) {
        length += count;
        if (length == bytes.length) {
          bytes = Arrays.copyOf(bytes, 2 * length);
        }
      }
      return new String(bytes, 0, length, ISO_8859_1);
    } catch (IOException goneOrAnotherUsers) {
      return "";
    }
  }

  /** The number that a file starts with, or 0. */
  public static long number(String file) {
    return numberAt(read(file), 0);
  }

  /** The first number on the line that starts with {@code key}, or 0. */
  public static long field(String text, String key) {
    int line = ("\n" + text).indexOf("\n" + key);
    return line < 0 ? 0 : numberAt(text, line + key.length());
  }

  public static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    for (var tokens = new StringTokenizer(text); tokens.hasMoreTokens(); ) {
      words.add(tokens.nextToken());
    }
    return words;
  }

  public static void write(String file, Object value) throws IOException {
    int result = put(file, value.toString());
    if (result < 0) {
      throw new IOException("cannot write " + file + ": " + Libc.describe(-result));
    }
  }

  /** For a file that not every kernel has. Returns whether the value was taken. */
  public static boolean offer(String file, Object value) {
    return put(file, value.toString()) >= 0;
  }

  private static int put(String file, String value) {
    try (Arena arena = Arena.ofConfined()) {
      int descriptor = Libc.OPEN.call(Libc.text(arena, file), Libc.O_WRONLY);
      if (descriptor < 0) {
        return descriptor;
      }
      int result = Libc.WRITE.call(descriptor, Libc.text(arena, value), value.length());
      Libc.CLOSE.call(descriptor);
      return result;
    }
  }

  private static long numberAt(String text, int from) {
    int at = from;
    while (at < text.length() && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
      at++;
    }
    long number = 0;
    for (; at < text.length() && Character.isDigit(text.charAt(at)); at++) {
      number = 10 * number + text.charAt(at) - '0';
    }
    return number;
  }
}
