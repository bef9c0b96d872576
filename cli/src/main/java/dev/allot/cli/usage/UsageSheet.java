package dev.allot.cli.usage;

import dev.allot.api.wire.UsageReport;
import dev.allot.api.wire.UsageReport.By;
import dev.allot.api.wire.UsageReport.Line;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Words;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;

/** A usage report as rows of cells, in resource-hours. */
final class UsageSheet {
  private static final double GIBIBYTE = 1 << 30;
  private static final double HOUR_SECONDS = 3600;

  /** How a cell begins that a spreadsheet would run as a formula. */
  private static final Pattern FORMULA = Pattern.compile("\\s*[=+@-]");

  private final UsageReport report;
  private final List<By> keys;

  /** The usual ones always come first, so that scripts find the same columns in every period. */
  private final Set<String> resources =
      new LinkedHashSet<>(List.of(Resources.CPU, Resources.MEMORY, Resources.GPU));

  UsageSheet(UsageReport report, List<By> keys) {
    this.report = report;
    this.keys = keys;
    report.lines().stream()
        .flatMap(line -> line.used().amounts().keySet().stream())
        .sorted()
        .forEach(resources::add);
  }

  List<String> table() {
    Table table =
        new Table(
            headings().stream()
                .map(
                    heading ->
                        heading
                            .replace("_hours", "-h")
                            .replace("_gib", "-gib")
                            .replace("lost_", "lost ")
                            .toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
    report.lines().forEach(line -> table.row(cells(line, "%.2f").toArray()));
    return table.lines();
  }

  String csv() {
    StringBuilder text = new StringBuilder(record(headings()));
    report.lines().forEach(line -> text.append(record(cells(line, "%.6f"))));
    return text.toString();
  }

  private static String record(List<String> cells) {
    return CSVFormat.RFC4180.format(
            cells.stream()
                .map(cell -> FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell)
                .toArray())
        + "\n";
  }

  private List<String> headings() {
    List<String> headings = new ArrayList<>(keys.stream().map(Words::of).toList());
    headings.addAll(List.of("room", "preempted"));
    for (String name : resources) {
      String hours = name + (Units.isBytes(name) ? "_gib_hours" : "_hours");
      headings.addAll(List.of(hours, "lost_" + hours));
    }
    return headings;
  }

  private List<String> cells(Line line, String format) {
    List<String> cells = new ArrayList<>();
    keys.forEach(key -> cells.add(String.valueOf(key == By.QUEUE ? line.queue() : line.user())));
    cells.add(line.revocable() ? "revocable" : "reserved");
    cells.add(Long.toString(line.preempted()));
    for (String name : resources) {
      cells.add(String.format(Locale.ROOT, format, hours(line.used(), name)));
      cells.add(String.format(Locale.ROOT, format, hours(line.lost(), name)));
    }
    return cells;
  }

  private static double hours(ResourceSeconds work, String name) {
    return work.get(name) / HOUR_SECONDS / (Units.isBytes(name) ? GIBIBYTE : 1);
  }
}
