package dev.allot.sim.report;

import dev.allot.api.wire.NodeStatus;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.PreemptionSums;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.UsageHistory;
import dev.allot.api.wire.Waiting;
import dev.allot.sim.Expectation;
import dev.allot.sim.Report;
import dev.allot.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Watches a simulation, and then writes the web page's charts of it as one self-contained file. The
 * file's size does not grow with the length of the run.
 */
public final class HtmlReport implements Simulation.Observer {
  private static final int MOST_CHARTED_QUEUES = 40;
  private static final int MOST_VICTIMS = 1000;
  private static final int MOST_NOTES = 100;

  /** The first of a list's items, and how many it had. */
  record Some<T>(List<T> shown, int total) {
    static <T> Some<T> of(List<T> all) {
      return new Some<>(all.subList(0, Math.min(MOST_NOTES, all.size())), all.size());
    }
  }

  record Data(
      String about,
      Duration until,
      int checks,
      Some<Expectation.Failure> failures,
      Some<String> warnings,
      Some<String> rejected,
      Map<String, Waiting> waiting,
      QueueList queues,
      List<String> busiest,
      Map<String, UsageHistory> history,
      List<NodeStatus> nodes,
      Some<Preemption> preemptions,
      PreemptionSums sums) {}

  private final Sampler sampler = new Sampler();

  @Override
  public void settled(Simulation simulation) {
    sampler.observe(simulation);
  }

  /** The report on a simulation that this has watched to its end. */
  public String render(Simulation simulation) {
    sampler.take(simulation);
    Report report = Report.of(simulation);
    List<String> busiest = sampler.busiest(MOST_CHARTED_QUEUES);
    return SingleFile.of(
        new Data(
            report.about(),
            report.until(),
            report.checks(),
            Some.of(report.failures()),
            Some.of(report.warnings()),
            Some.of(
                report.rejectedBecause().entrySet().stream()
                    .map(job -> job.getKey() + ": " + job.getValue())
                    .toList()),
            report.waiting(),
            report.queues(),
            busiest,
            sampler.historyByResource(busiest),
            simulation.nodes().stream()
                .map(node -> NodeStatus.of(node, null))
                .sorted(Comparator.comparing(NodeStatus::name))
                .toList(),
            latest(report.preemptions()),
            PreemptionSums.of(report.preemptions().stream())));
  }

  private static Some<Preemption> latest(List<Preemption> ledger) {
    List<Preemption> latest = new ArrayList<>();
    int victims = 0;
    for (Preemption entry : ledger.reversed()) {
      if (victims >= MOST_VICTIMS) {
        break;
      }
      latest.add(entry);
      victims += entry.victims().size();
    }
    return new Some<>(latest, ledger.size());
  }
}
