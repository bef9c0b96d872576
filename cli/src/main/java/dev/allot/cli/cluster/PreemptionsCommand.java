package dev.allot.cli.cluster;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.PreemptionPage;
import dev.allot.api.wire.PreemptionSums.QueueSum;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Listing;
import dev.allot.cli.terminal.Period;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.event.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code allot preemptions}. */
@Command(
    name = "preemptions",
    description = "Show who was preempted, for whom, and at what cost.",
    footer = {
      "",
      "Lost work is a task's resources times the time since its start or last checkpoint.",
      "",
      "Examples:",
      "  allot preemptions --queue research --reason guarantee,fair_share",
      "  allot preemptions --by-queue --since 7d"
    })
public final class PreemptionsCommand implements Runnable {
  @Option(
      names = {"-q", "--queue"},
      paramLabel = "QUEUE",
      description = "Victim or claimant is in or below this queue.")
  private @Nullable String queue;

  @Option(names = "--job", paramLabel = "JOB", description = "Victim or claimant is this job.")
  private @Nullable String job;

  @Option(
      names = "--reason",
      paramLabel = "REASONS",
      description =
          "Any of priority, tier, guarantee, fair_share, qos, drain and operator, with commas.")
  private @Nullable String reasons;

  @Mixin private final Period period = new Period();

  @Option(names = "--by-queue", description = "Sum what each queue suffered and caused.")
  private boolean byQueue;

  @Mixin private final Listing listing = new Listing();

  @Override
  public void run() {
    Query filter = period.query().with("queue", queue).with("job", job).with("reason", reasons);
    Client client = Connection.open();
    if (byQueue) {
      Terminal.show(
          listing.json(), client.preemptionSums(filter).queues(), PreemptionsCommand::sums);
      return;
    }
    listing.print(
        filter,
        query -> {
          PreemptionPage page = client.preemptions(query);
          return new Listing.Page<>(page.preemptions(), page.next());
        },
        PreemptionsCommand::table);
  }

  public static Table table(List<Preemption> preemptions) {
    Table table =
        new Table("TIME", "VICTIM", "TASK", "QUEUE", "FOR", "IN", "REASON", "RESULT", "LOST WORK");
    for (Preemption preemption : preemptions) {
      Preemption.Claimant claimant = preemption.claimant();
      for (Preemption.Victim victim : Reports.victims(preemption)) {
        table.row(
            Words.time(preemption.at()),
            Reports.job(victim.job(), victim.name()),
            victim.task(),
            victim.queue(),
            claimant == null
                ? (victim.reason() == Reason.OPERATOR ? "an operator" : "node " + victim.node())
                : Reports.job(claimant.job(), claimant.name()),
            claimant == null ? null : claimant.queue(),
            victim.reason(),
            Reports.result(preemption),
            Reports.loss(victim));
      }
    }
    return table;
  }

  public static List<String> sums(List<QueueSum> sums) {
    Table table =
        new Table("QUEUE", "SUFFERED", "LOST WORK", "CAUSED", "COST TO OTHERS", "FRUITLESS");
    for (QueueSum sum : sums) {
      table.row(
          sum.queue(),
          sum.suffered(),
          Words.work(sum.lostSuffered()),
          sum.caused(),
          Words.work(sum.lostCaused()),
          sum.fruitless());
    }
    return table.lines();
  }
}
