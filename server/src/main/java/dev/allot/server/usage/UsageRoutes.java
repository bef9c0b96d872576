package dev.allot.server.usage;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.format.InputException;
import dev.allot.api.wire.UsageReport;
import dev.allot.api.wire.UsageReport.By;
import dev.allot.api.wire.UsageReport.Line;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reports a period's use from the totals that {@link Usage} keeps, without asking the loop. */
public final class UsageRoutes {
  /** A report may read years of totals, so it counts as more against the rate limit. */
  private static final int REPORT_REQUESTS = 20;

  private static final Comparator<Line> ORDER =
      comparing(Line::queue, nullsFirst(Comparator.<String>naturalOrder()))
          .thenComparing(Line::user, nullsFirst(naturalOrder()))
          .thenComparing(Line::revocable);

  /**
   * {@code outlasting} counts the attempts that ran at the period's end, which {@code millis}
   * omits.
   */
  private record Sum(
      String queue,
      String user,
      boolean revocable,
      Resources each,
      long millis,
      long outlasting,
      long preempted,
      long lostMillis) {
    static Sum of(Row row) {
      return new Sum(
          row.text("queue"),
          row.text("submitter"),
          row.flag("revocable"),
          row.json("resources", Resources.class),
          row.number("millis"),
          row.number("outlasting"),
          row.number("preempted"),
          row.number("lost_millis"));
    }
  }

  private final Store store;

  public UsageRoutes(Store store) {
    this.store = store;
  }

  public void addTo(Routes routes) {
    routes.get(
        Audience.USERS,
        Routes.API + "/usage",
        this::report,
        "since",
        "until",
        "by",
        "queue",
        "user");
  }

  private void report(Call call) {
    Long from = call.time("since");
    Long to = call.time("until");
    if (from != null && to != null && from >= to) {
      throw new InputException("until", 0, "must be later than 'since'");
    }
    Set<By> by = call.choices("by", By.class);
    call.caller().spend(REPORT_REQUESTS);
    long since = Usage.quarterOf(requireNonNullElse(from, 0L));
    long until = to == null ? Usage.RUNNING : Usage.quarterOf(to + Usage.QUARTER - 1);
    List<Sum> sums =
        sums(since, until)
            .whereUnder(call.text("queue"), "queue")
            .whereGiven("submitter = ?", call.text("user"))
            .list(store, Sum::of);
    // Read after the totals, so that no start in them is later.
    long end = Math.clamp(System.currentTimeMillis(), since, until);
    call.reply(
        new UsageReport(
            from == null ? null : Instant.ofEpochMilli(since),
            Instant.ofEpochMilli(end),
            lines(sums, end - since, by.isEmpty() ? Set.of(By.QUEUE) : by)));
  }

  /** Times are taken from the period's start, so whatever is earlier adds nothing. */
  private static Select sums(long since, long until) {
    return new Select(
        """
        * FROM (SELECT queue, submitter, revocable, resources,
          sum(CASE WHEN quarter < %2$s THEN net_ends * (quarter - %1$s) + net_millis ELSE 0 END) AS millis,
          sum(CASE WHEN quarter < %2$s THEN 0 ELSE net_ends END) AS outlasting,
          sum(CASE WHEN quarter < %2$s THEN preempted ELSE 0 END) AS preempted,
          sum(CASE WHEN quarter < %2$s THEN lost_millis ELSE 0 END) AS lost_millis
        FROM usage_totals WHERE quarter >= %1$s GROUP BY queue, submitter, revocable, resources) AS sums\
        """
            .formatted(since, until));
  }

  private static List<Line> lines(List<Sum> sums, long period, Set<By> by) {
    Map<Line, Line> lines = new TreeMap<>(ORDER);
    for (Sum sum : sums) {
      long millis = sum.millis() + sum.outlasting() * period;
      if (millis > 0 || sum.preempted() > 0) {
        Line line =
            new Line(
                by.contains(By.QUEUE) ? sum.queue() : null,
                by.contains(By.USER) ? sum.user() : null,
                sum.revocable(),
                ResourceSeconds.of(sum.each(), Math.max(0, millis)),
                ResourceSeconds.of(sum.each(), sum.lostMillis()),
                sum.preempted());
        lines.merge(line, line, Line::plus);
      }
    }
    return List.copyOf(lines.values());
  }
}
