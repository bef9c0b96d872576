package dev.allot.sim.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.InputException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** The text of a history, gzipped or not, with a bound on how much of it one row may take. */
final class TraceText {
  private static final int MAX_ROW = 1 << 20;
  private static final int MAX_LINES = 200_000_000;
  private static final int BUFFER = 1 << 16;

  private final BufferedReader reader;
  private int line;
  private int sinceRow;

  TraceText(InputStream input) throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setInputStream(unzipped(new BufferedInputStream(input, BUFFER)))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Reader text =
        new InputStreamReader(
            bytes, bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : UTF_8);
    reader =
        new BufferedReader(
            new ProxyReader(text) {
              @Override
              protected void afterRead(int characters) {
                sinceRow += characters;
                if (sinceRow > MAX_ROW) {
                  throw new InputException("", line + 1, "a row is longer than the limit of 1Mi");
                }
              }
            });
  }

  private static InputStream unzipped(BufferedInputStream input) throws IOException {
    input.mark(2);
    int magic = input.read() | input.read() << Byte.SIZE;
    input.reset();
    return magic == GZIPInputStream.GZIP_MAGIC ? new GZIPInputStream(input, BUFFER) : input;
  }

  /** The number of the line that was read last. */
  int line() {
    return line;
  }

  @Nullable String nextLine() throws IOException {
    String text = reader.readLine();
    rowEndedOn(line + 1L);
    return text;
  }

  /** What is left, for a parser that calls {@link #rowEndedOn} after each row. */
  Reader rest() {
    return reader;
  }

  void rowEndedOn(long lastLine) {
    if (lastLine > MAX_LINES) {
      throw new InputException("", 0, "there are more than the limit of " + MAX_LINES + " lines");
    }
    line = (int) lastLine;
    sinceRow = 0;
  }
}
