package dev.allot.sim.trace;

import dev.allot.api.format.InputException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Rows of separated values. The header shows the separator, and may stand below a title. */
final class Table {
  private static final int MOST_LINES_ABOVE = 100;

  /** sacct does not quote, so between bars a quotation mark is only a character. */
  private static final CSVFormat BARS = separatedBy('|').builder().setQuote(null).get();

  private static final List<CSVFormat> FORMATS =
      List.of(BARS, separatedBy(','), separatedBy(';'), separatedBy('\t'), separatedBy('|'));

  /** The columns of a kind of file that has no header, and how to tell its first row. */
  record Layout(List<String> headings, Predicate<Row> isFirstRow) {}

  private final TraceText text;
  private final CSVFormat format;
  private final List<String> headings;
  private final Map<String, Integer> columns = new HashMap<>();
  private @Nullable Row firstRow;

  private Table(TraceText text, CSVFormat format, List<String> headings) {
    this.text = text;
    this.format = format;
    this.headings = headings;
    for (int i = 0; i < headings.size(); i++) {
      columns.putIfAbsent(Row.key(headings.get(i)), i);
    }
  }

  /**
   * Reads up to the header, which is the first line with the first of the required columns.
   *
   * @param hint how to get a file that would do
   */
  static Table open(TraceText text, List<String> required, @Nullable Layout headless, String hint)
      throws IOException {
    for (String line = text.nextLine();
        line != null && text.line() <= MOST_LINES_ABOVE;
        line = text.nextLine()) {
      for (CSVFormat format : FORMATS) {
        List<String> cells = cells(line, format);
        Table table = new Table(text, format, cells);
        if (cells.size() > 1 && table.header().has(required.getFirst())) {
          required.forEach(column -> table.require(hint, column));
          return table;
        } else if (headless != null && cells.size() >= headless.headings().size()) {
          Table bare = new Table(text, format, headless.headings());
          bare.firstRow = new Row(text.line(), bare.columns, bare.headings.size(), cells);
          if (headless.isFirstRow().test(bare.firstRow)) {
            return bare;
          }
        }
      }
    }
    throw new InputException(
        "", 0, "there is no header with the columns " + String.join(", ", required) + "; " + hint);
  }

  /** Refuses a table that has none of these columns. */
  void require(String hint, String... anyOf) {
    if (List.of(anyOf).stream().noneMatch(header()::has)) {
      throw new InputException(
          "", text.line(), "there is no column " + String.join(" or ", anyOf) + "; " + hint);
    }
  }

  Row header() {
    return new Row(text.line(), columns, headings.size(), headings);
  }

  /** Whether a cell cannot be quoted, so that a separator in one adds a cell to its row. */
  boolean isUnquoted() {
    return format.equals(BARS);
  }

  /** Leaves out empty rows, and the header where files were joined. */
  void forEach(Consumer<Row> action) throws IOException {
    if (firstRow != null) {
      action.accept(firstRow);
    }
    int linesAbove = text.line();
    try (CSVParser parser = format.parse(text.rest())) {
      for (CSVRecord record : parser) {
        Row row = new Row(text.line() + 1, columns, headings.size(), List.of(record.values()));
        text.rowEndedOn(linesAbove + parser.getCurrentLineNumber());
        if (!row.cells().stream().allMatch(String::isBlank) && !row.cells().equals(headings)) {
          action.accept(row);
        }
      }
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw new InputException("", text.line() + 1, "a quotation mark is not closed properly");
      }
      throw e.getCause();
    }
  }

  /** Nothing if the line is not well formed in this format. */
  private static List<String> cells(String line, CSVFormat format) throws IOException {
    try (Reader reader = new StringReader(line)) {
      return format.parse(reader).stream().findFirst().map(CSVRecord::toList).orElse(List.of());
    } catch (UncheckedIOException _) {
      return List.of();
    }
  }

  private static CSVFormat separatedBy(char separator) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(separator)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }
}
