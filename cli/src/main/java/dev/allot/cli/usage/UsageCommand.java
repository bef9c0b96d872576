package dev.allot.cli.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.Value;
import dev.allot.api.wire.UsageReport;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Period;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code allot usage}. */
@Command(
    name = "usage",
    description = "Report resource-hours and lost work by queue or user.",
    footer = {
      "",
      "The period is all time unless you bound it, and is widened to quarters of an hour.",
      "",
      "Examples:",
      "  allot usage --since 7d --by user",
      "  allot usage --since 2027-01-01 --until 2027-02-01 --by queue,user --csv"
    })
public final class UsageCommand implements Runnable {
  @Mixin private final Period period = new Period();

  @Option(
      names = "--by",
      paramLabel = "KEYS",
      description = "queue (the default), user, or queue,user.")
  private String by = "queue";

  @Option(
      names = {"-q", "--queue"},
      paramLabel = "QUEUE",
      description = "Only in or below this queue.")
  private @Nullable String queue;

  @Option(names = "--user", paramLabel = "USER", description = "Only this user's.")
  private @Nullable String user;

  @Option(names = "--json", description = "Print JSON, in resource-seconds.")
  private boolean json;

  @Option(names = "--csv", description = "Print CSV, in resource-hours.")
  private boolean csv;

  @Override
  public void run() {
    if (json && csv) {
      throw Failure.badInput("give --json or --csv, not both");
    }
    List<UsageReport.By> keys =
        Stream.of(by.split(",", -1))
            .map(key -> Value.of("--by", key).choice(UsageReport.By.class))
            .distinct()
            .toList();
    UsageReport report =
        Connection.open()
            .usage(period.query().with("by", by).with("queue", queue).with("user", user));
    UsageSheet sheet = new UsageSheet(report, keys);
    if (csv) {
      Terminal.writeOut(sheet.csv().getBytes(UTF_8));
      return;
    }
    if (!json) {
      String since = report.since() == null ? "the beginning" : Words.time(report.since());
      Terminal.print(List.of("From " + since + " to " + Words.time(report.until()), ""));
    }
    Terminal.show(json, report, _ -> sheet.table());
  }
}
