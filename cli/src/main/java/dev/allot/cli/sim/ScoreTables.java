package dev.allot.cli.sim;

import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Words;
import dev.allot.sim.score.Score;
import dev.allot.sim.score.Scorecard;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scorecards, laid out for people. */
final class ScoreTables {
  private static final String ALL = "(all)";

  /** {@code rare} ones are shown only where they are not 0. */
  private record Measure(String name, boolean rare, Function<Score, Object> value) {
    boolean isWorthShowing(Stream<Score> scores) {
      return !rare || scores.anyMatch(score -> !value.apply(score).equals(0L));
    }
  }

  private static final List<Measure> MEASURES =
      List.of(
          new Measure("jobs", false, Score::jobs),
          new Measure("rejected", true, Score::rejected),
          new Measure("still waiting", true, Score::stillWaiting),
          new Measure("mean wait", false, score -> Words.duration(score.meanWait())),
          new Measure("p95 wait", false, score -> Words.duration(score.p95Wait())),
          new Measure("max wait", false, score -> Words.duration(score.maxWait())),
          new Measure("slowdown", false, ScoreTables::slowdown),
          new Measure("use", false, ScoreTables::use),
          new Measure("preemptions", false, Score::preemptions),
          new Measure("lost work", false, score -> Words.work(score.lostWork())));

  private ScoreTables() {}

  /** A row for each queue. */
  static List<String> of(Scorecard card) {
    List<Measure> measures =
        MEASURES.stream().filter(each -> each.isWorthShowing(Stream.of(card.total()))).toList();
    Table table =
        new Table(
            Stream.concat(Stream.of("queue"), measures.stream().map(Measure::name))
                .map(name -> name.toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
    for (String queue : queues(List.of(card))) {
      table.row(
          Stream.concat(Stream.of(queue), measures.stream().map(each -> cell(card, queue, each)))
              .toArray());
    }
    List<String> lines =
        new ArrayList<>(List.of("After " + Words.duration(card.until()) + ":", ""));
    lines.addAll(table.lines());
    return lines;
  }

  /** A column for each run, and a block of rows for each queue. */
  static List<String> sideBySide(SimResults.Run left, SimResults.Run right) {
    Table table = new Table("QUEUE", "", left.queueFile(), right.queueFile());
    List<Scorecard> cards = List.of(left.scorecard(), right.scorecard());
    for (String queue : queues(cards)) {
      String label = queue;
      for (Measure measure : MEASURES) {
        if (measure.isWorthShowing(
            cards.stream().flatMap(card -> Stream.ofNullable(score(card, queue))))) {
          table.row(
              label,
              measure.name(),
              cell(left.scorecard(), queue, measure),
              cell(right.scorecard(), queue, measure));
          label = "";
        }
      }
    }
    table.row(
        "",
        "run lasted",
        Words.duration(left.scorecard().until()),
        Words.duration(right.scorecard().until()));
    return table.lines();
  }

  /** The total comes last, unless one queue is all there is. */
  private static List<String> queues(List<Scorecard> cards) {
    SortedSet<String> paths = new TreeSet<>();
    cards.forEach(card -> paths.addAll(card.queues().keySet()));
    return Stream.concat(paths.stream(), paths.size() == 1 ? Stream.empty() : Stream.of(ALL))
        .toList();
  }

  private static @Nullable Score score(Scorecard card, String queue) {
    return queue.equals(ALL) ? card.total() : card.queues().get(queue);
  }

  private static Object cell(Scorecard card, String queue, Measure measure) {
    Score score = score(card, queue);
    return score == null ? "-" : measure.value().apply(score);
  }

  private static String slowdown(Score score) {
    return score.meanBoundedSlowdown() == 0
        ? "-"
        : String.format(Locale.ROOT, "%.2f", score.meanBoundedSlowdown());
  }

  private static String use(Score score) {
    return score.utilization().entrySet().stream()
        .map(part -> String.format(Locale.ROOT, "%s=%.1f%%", part.getKey(), 100 * part.getValue()))
        .collect(Collectors.joining(","));
  }
}
