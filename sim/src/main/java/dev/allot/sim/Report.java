package dev.allot.sim;

import dev.allot.api.metrics.AuroraVars;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.api.metrics.QueueBean;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.QueueList;
import dev.allot.api.wire.Waiting;
import dev.allot.core.figures.Figures;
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
 * @param jmx the attributes of each queue's bean, by its path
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
    List<Preemption> preemptions,
    Map<String, Long> vars,
    Map<String, Number> snapshot,
    Map<String, Map<String, Number>> jmx) {
  private static final int MOST_EXPLAINED = 10;

  public static Report of(Simulation simulation) {
    History history = simulation.history();
    Figures figures = simulation.figures();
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
        QueueList.of(figures),
        history.ledger(),
        AuroraVars.of(figures),
        MesosSnapshot.of(figures).values(),
        QueueBean.attributesByPath(figures));
  }
}
