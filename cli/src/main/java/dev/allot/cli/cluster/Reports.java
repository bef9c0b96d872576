package dev.allot.cli.cluster;

import dev.allot.api.wire.Forecast;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.Waiting;
import dev.allot.api.wire.Why;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Words;
import dev.allot.core.event.Reason;
import dev.allot.core.event.Standing;
import dev.allot.core.job.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The scheduler's explanations, laid out for people. */
public final class Reports {
  private Reports() {}

  public static List<String> why(Why why) {
    List<String> lines = new ArrayList<>(List.of(why.summary()));
    if (why.waiting() != null) {
      addWaiting(lines, why.waiting());
    }
    why.preemptions().forEach(preemption -> addPreemption(lines, preemption));
    return lines;
  }

  public static List<String> forecast(Forecast forecast) {
    List<String> lines = new ArrayList<>(List.of("This is a dry run; nothing was changed."));
    if (!forecast.placements().isEmpty()) {
      Table table = new Table("NODE", "TASKS", "WHEN");
      forecast.placements().forEach(at -> table.row(at.node(), at.tasks(), when(at.after())));
      addSection(lines, "Would start:", table.lines());
    }
    if (forecast.victims().isEmpty()) {
      lines.addAll(List.of("", "Nobody would be preempted."));
    } else {
      Table table = new Table("JOB", "TASK", "QUEUE", "NODE", "FOR", "REASON", "WHEN", "LOST WORK");
      for (Forecast.Victim victim : forecast.victims()) {
        table.row(
            job(victim.job(), victim.name()),
            victim.task(),
            victim.queue(),
            victim.node(),
            victim.forName(),
            victim.reason(),
            when(victim.after()),
            Words.work(victim.lost()));
      }
      addSection(lines, "Would be preempted:", table.lines());
    }
    if (forecast.waiting() != null) {
      addWaiting(lines, forecast.waiting());
    }
    return lines;
  }

  static String job(String id, String name) {
    return id + " (" + name + ")";
  }

  static List<Preemption.Victim> victims(Preemption preemption) {
    return preemption.victims().stream()
        .sorted(
            Comparator.comparing(Preemption.Victim::job).thenComparingInt(Preemption.Victim::task))
        .toList();
  }

  /** What a victim lost, or why there is no such figure. */
  static String loss(Preemption.Victim victim) {
    Outcome outcome = victim.outcome();
    if (outcome == null) {
      return "(under notice)";
    }
    return outcome == Outcome.PREEMPTED
        ? Words.work(victim.lost())
        : "(ended as " + Words.of(outcome) + ")";
  }

  static String result(Preemption preemption) {
    if (preemption.cause() != null) {
      return preemption.cause();
    } else if (preemption.result() == null) {
      return "room held";
    }
    return (preemption.fruitless() ? "fruitless: " : "")
        + Words.of(preemption.result()).replace('_', ' ');
  }

  private static void addWaiting(List<String> lines, Waiting waiting) {
    addSection(lines, "In the way:", messages(waiting.blockers()));
    addSection(lines, "Preemption:", messages(waiting.preemption()));
    addSection(lines, "What would help:", waiting.remedies());
    if (waiting.expectedStart() != null) {
      lines.addAll(
          List.of("", "Expected to start by " + Words.time(waiting.expectedStart()) + "."));
    }
  }

  private static void addPreemption(List<String> lines, Preemption preemption) {
    Preemption.Claimant claimant = preemption.claimant();
    List<String> body = new ArrayList<>();
    preemption.victims().stream()
        .map(Preemption.Victim::reason)
        .distinct()
        .forEach(reason -> body.add(Words.of(reason) + ": " + ground(reason)));
    Table standings = new Table("QUEUE THEN", "USE", "GUARANTEE", "FAIR SHARE");
    for (Standing standing : preemption.standings()) {
      standings.row(
          standing.queue(),
          Words.amounts(standing.use()),
          Words.amounts(standing.guarantee()),
          Words.amounts(standing.fairShare()));
    }
    body.addAll(claimant == null ? List.of() : standings.lines());
    Table victims = new Table("TASK", "ATTEMPT", "NODE", "LOST WORK");
    victims(preemption)
        .forEach(
            victim -> victims.row(victim.task(), victim.attempt(), victim.node(), loss(victim)));
    body.addAll(victims.lines());
    addSection(
        lines,
        claimant == null
            ? "Preempted at %s (%s):".formatted(Words.time(preemption.at()), result(preemption))
            : "Preempted at %s for task %d of job %s in %s (%s):"
                .formatted(
                    Words.time(preemption.at()),
                    claimant.task(),
                    job(claimant.job(), claimant.name()),
                    claimant.queue(),
                    result(preemption)),
        body);
  }

  private static String ground(Reason reason) {
    return switch (reason) {
      case PRIORITY -> "that job ranks higher in the same queue.";
      case TIER -> "that job is production, and this one was borrowing.";
      case GUARANTEE -> "that job was within its queue's guarantee, and this one was borrowing.";
      case FAIR_SHARE ->
          "that job's queue had been below its fair share, and this one's was above.";
      case QOS -> "the node needed back the room that it had lent.";
      case DRAIN -> "its node was being emptied for maintenance.";
      case OPERATOR -> "an operator named this job.";
    };
  }

  private static void addSection(List<String> lines, String heading, List<String> body) {
    if (!body.isEmpty()) {
      lines.addAll(List.of("", heading));
      body.forEach(line -> lines.add("  " + line));
    }
  }

  private static List<String> messages(List<Waiting.Fact> facts) {
    return facts.stream().map(Waiting.Fact::message).toList();
  }

  private static String when(Duration after) {
    return after.isZero() ? "now" : "in " + Words.duration(after);
  }
}
