package dev.allot.sim;

import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.Waiting;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The state in which a simulation ended, as {@code sim --json} prints it.
 *
 * @param waiting why the first few jobs that still wait do so
 * @param preemptions the ledger
 */
public record Report(
    String about,
    Duration until,
    boolean passed,
    int checks,
    List<Expectation.Failure> failures,
    List<String> warnings,
    Map<String, Integer> running,
    Map<String, Integer> preempted,
    Map<String, Duration> started,
    Set<String> reasons,
    List<String> rejected,
    Map<String, String> rejectedBecause,
    Map<String, Waiting> waiting,
    QueueList queues,
    List<Preemption> preemptions) {
  private static final int MOST_EXPLAINED = 10;

  public static Report of(Simulation simulation) {
    History history = simulation.history();
    Map<String, Waiting> waiting = new LinkedHashMap<>();
    simulation
        .waiting(MOST_EXPLAINED)
        .forEach((job, explanation) -> waiting.put(job, Waiting.of(explanation)));
    return new Report(
        simulation.scenario().about(),
        Duration.ofMillis(simulation.now()),
        simulation.failures().isEmpty(),
        simulation.checks(),
        simulation.failures(),
        simulation.warnings(),
        history.running(),
        history.preempted(),
        history.started(),
        history.reasons(),
        List.copyOf(history.rejected().keySet()),
        history.rejected(),
        waiting,
        QueueList.of(simulation.figures()),
        history.ledger());
  }
}
