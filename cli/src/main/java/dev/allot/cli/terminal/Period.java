package dev.allot.cli.terminal;

import dev.allot.api.client.Query;
import dev.allot.api.format.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that bound a report in time. */
public final class Period {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "How long ago, such as 2h, or a local time, such as '2027-01-31 14:00'.")
  private @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Written like --since. A date alone is the start of that day.")
  private @Nullable String until;

  public Query query() {
    return Query.NONE
        .with("since", epochSeconds("--since", since))
        .with("until", epochSeconds("--until", until));
  }

  private static @Nullable BigDecimal epochSeconds(String option, @Nullable String text) {
    if (text == null) {
      return null;
    }
    Value value = Value.of(option, text);
    Instant time =
        text.matches("\\d{4}-.*")
            ? value.parse(Period::time)
            : Instant.now().minusMillis(value.duration());
    return BigDecimal.valueOf(time.toEpochMilli(), 3);
  }

  private static Instant time(String text) {
    try {
      String iso = text.contains(":") ? text.replace(' ', 'T') : text + "T00:00";
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneId.systemDefault()).parse(iso);
      return Instant.from(time);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "expected a time like 2027-01-31 or '2027-01-31 14:00'", e);
    }
  }
}
