package dev.allot.cli.sim;

import dev.allot.api.format.Durations;
import dev.allot.api.wire.PreemptionSums;
import dev.allot.api.wire.Waiting;
import dev.allot.cli.cluster.PreemptionsCommand;
import dev.allot.cli.cluster.QueuesCommand;
import dev.allot.cli.terminal.Table;
import dev.allot.core.text.Words;
import dev.allot.sim.Expectation;
import dev.allot.sim.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The end of a simulation, laid out for people. */
final class SimSummary {
  private static final int MOST_JOBS = 20;

  private SimSummary() {}

  static List<String> lines(Report report) {
    List<String> lines = new ArrayList<>();
    if (!report.about().isEmpty()) {
      lines.addAll(List.of(report.about().strip().replaceAll("\\s+", " "), ""));
    }
    lines.add("After " + time(report.until()) + ":");
    addBlock(lines, QueuesCommand.table(report.queues().queues()));
    if (!report.started().isEmpty()) {
      addBlock(lines, jobs(report));
    }
    if (!report.preempted().isEmpty()) {
      addBlock(
          lines,
          PreemptionsCommand.sums(PreemptionSums.of(report.preemptions().stream()).queues()));
    }
    report.waiting().forEach((job, waiting) -> addBlock(lines, waits(job, waiting)));
    addBlock(
        lines,
        report.rejectedBecause().entrySet().stream()
            .limit(MOST_JOBS)
            .map(each -> each.getKey() + " was rejected: " + each.getValue())
            .toList());
    addBlock(lines, verdict(report));
    return lines;
  }

  private static List<String> jobs(Report report) {
    Table table = new Table("JOB", "FIRST START", "RUNNING", "PREEMPTED");
    report.started().entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .limit(MOST_JOBS)
        .forEach(
            start ->
                table.row(
                    start.getKey(),
                    time(start.getValue()),
                    report.running().getOrDefault(start.getKey(), 0),
                    report.preempted().getOrDefault(start.getKey(), 0)));
    List<String> lines = new ArrayList<>(table.lines());
    if (report.started().size() > MOST_JOBS) {
      lines.add("and " + (report.started().size() - MOST_JOBS) + " more; --json has them all");
    }
    return lines;
  }

  private static List<String> waits(String job, Waiting waiting) {
    Stream<String> facts =
        Stream.concat(waiting.blockers().stream(), waiting.preemption().stream())
            .map(fact -> "  " + fact.message());
    return Stream.concat(Stream.of(job + " waits:"), facts).toList();
  }

  private static List<String> verdict(Report report) {
    List<String> lines = new ArrayList<>();
    for (Expectation.Failure failure : report.failures()) {
      lines.add(
          "FAILED at %s, line %d: %s: %s"
              .formatted(time(failure.at()), failure.line(), failure.check(), failure.message()));
    }
    if (report.passed() && report.checks() > 0) {
      lines.add(Words.count(report.checks(), "check") + " passed.");
    }
    return lines;
  }

  private static void addBlock(List<String> lines, List<String> block) {
    if (!block.isEmpty()) {
      lines.add("");
      lines.addAll(block);
    }
  }

  private static String time(Duration time) {
    return Durations.exact(time.toMillis());
  }
}
