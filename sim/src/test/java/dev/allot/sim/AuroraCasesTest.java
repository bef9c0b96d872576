package dev.allot.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.metrics.AuroraVars;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The thirteen cases of Aurora's preemptor: one host, one pending task, and a delay of 30 s that
 * has just passed. Roles are queues, each guaranteed what its production tasks need. Victims are
 * not queued again, since they would make searches of their own.
 */
class AuroraCasesTest {
  private static final List<String> COUNTERS =
      List.of(
          "attempts_for_non_prod",
          "attempts_for_prod",
          "tasks_preempted_non_prod",
          "tasks_preempted_prod",
          "no_slots_found_for_non_prod",
          "no_slots_found_for_prod");

  /** Each CPU comes with 512 MB, unless a case says otherwise. */
  private record Task(String name, String role, boolean production, int priority, int cpus) {
    Task priority(int value) {
      return new Task(name, role, production, value, cpus);
    }

    Task cpus(int value) {
      return new Task(name, role, production, priority, value);
    }

    String yaml(String at, int megabytesPerCpu) {
      return "{name: %s, at: %s, queue: %s, tier: %s, priority: %d, requeue: false, resources: {cpu: %d, memory: %dMi}}"
          .formatted(
              name,
              at,
              role,
              production ? "production" : "standard",
              priority,
              cpus,
              cpus * megabytesPerCpu);
    }
  }

  @Test
  void case01HigherPriorityPreempts() {
    new Host()
        .runs(batch("low", "a"))
        .pending(batch("new", "a").priority(100))
        .evicts("low")
        .counts("1 0 1 0 0 0");
  }

  @Test
  void case02TheLowestPriorityGoes() {
    new Host()
        .runs(batch("p10", "a").priority(10))
        .runs(batch("p1", "a").priority(1))
        .pending(batch("new", "a").priority(100))
        .evicts("p1")
        .counts("1 0 1 0 0 0");
  }

  @Test
  void case03OnlyALowerPriorityGoes() {
    new Host()
        .runs(batch("p100", "a").priority(100))
        .runs(batch("p99", "a").priority(99))
        .runs(batch("p1", "a").priority(1))
        .pending(batch("new", "a").priority(98))
        .evicts("p1")
        .counts("1 0 1 0 0 0");
  }

  @Test
  void case04LowerPriorityWaits() {
    new Host()
        .runs(batch("high", "a").priority(100))
        .pending(batch("new", "a"))
        .evicts()
        .counts("1 0 0 0 1 0");
  }

  @Test
  void case05ProductionOutranksAnyPriority() {
    new Host()
        .runs(batch("high", "a").priority(100))
        .pending(production("new", "a").priority(-1000))
        .evicts("high")
        .counts("0 1 1 0 0 0");
  }

  @Test
  void case06ProductionPreemptsAcrossRoles() {
    new Host()
        .runs(batch("other", "b").priority(100))
        .pending(production("new", "a").priority(-1000))
        .evicts("other")
        .counts("0 1 1 0 0 0");
  }

  @Test
  void case07ProductionIsSafeFromOtherRoles() {
    new Host()
        .runs(production("other", "b"))
        .pending(production("new", "a").priority(1000))
        .evicts()
        .counts("0 1 0 0 0 1");
  }

  @Test
  void case08VictimsComeFromSeveralRoles() {
    new Host()
        .runs(batch("a1", "a"))
        .runs(batch("b1", "b"))
        .pending(production("new", "b").cpus(2))
        .evicts("a1", "b1")
        .counts("0 1 2 0 0 0");
  }

  /** Aurora takes the large task, which throws away twice as much work. */
  @Test
  void case09TheLeastWorkIsLost() {
    new Host()
        .runs(batch("large", "a").cpus(4), 1024)
        .runs(batch("b1", "b"))
        .runs(batch("b2", "b"))
        .pending(production("new", "c").cpus(2))
        .evicts("b1", "b2")
        .counts("0 1 2 0 0 0");
  }

  @Test
  void case10LargerProductionIsSafeToo() {
    new Host()
        .runs(production("other", "a").cpus(2))
        .pending(production("new", "b"))
        .evicts()
        .counts("0 1 0 0 0 1");
  }

  @Test
  void case11SlackAddsToAVictim() {
    new Host()
        .runs(batch("a1", "a"))
        .offers(1, 512)
        .pending(production("new", "b").cpus(2))
        .evicts("a1")
        .counts("0 1 1 0 0 0");
  }

  @Test
  void case12SlackAddsToSeveralVictims() {
    new Host()
        .runs(batch("a1", "a"))
        .runs(batch("a2", "a"))
        .offers(2, 1024)
        .pending(production("new", "b").cpus(4))
        .evicts("a1", "a2")
        .counts("0 1 2 0 0 0");
  }

  /** Aurora counts an attempt here. */
  @Test
  void case13EnoughSlackNeedsNoSearch() {
    new Host()
        .runs(batch("a1", "a"))
        .offers(2, 2048)
        .pending(production("new", "b"), 1024)
        .evicts()
        .counts("0 0 0 0 0 0");
  }

  /** Case 6 with a guarantee for the running task, which Aurora would take all the same. */
  @Test
  void aCoveredTaskIsSafeEvenFromProduction() {
    new Host()
        .guarantees("b", 1)
        .runs(batch("other", "b"))
        .pending(production("new", "a"))
        .evicts()
        .counts("0 1 0 0 0 1");
  }

  private static Task batch(String name, String role) {
    return new Task(name, role, false, 0, 1);
  }

  private static Task production(String name, String role) {
    return new Task(name, role, true, 0, 1);
  }

  /** As large as what runs on it and what it offers. */
  private static final class Host {
    private final List<String> jobs = new ArrayList<>();
    private final Map<String, Integer> guarantees = new TreeMap<>(Map.of("a", 0, "b", 0, "c", 0));
    private int cpus;
    private int megabytes;

    Host runs(Task task) {
      return runs(task, 512);
    }

    Host runs(Task task, int megabytesPerCpu) {
      submit(task, "0s", megabytesPerCpu);
      return offers(task.cpus(), task.cpus() * megabytesPerCpu);
    }

    Host offers(int moreCpus, int moreMegabytes) {
      cpus += moreCpus;
      megabytes += moreMegabytes;
      return this;
    }

    Host guarantees(String role, int moreCpus) {
      guarantees.merge(role, moreCpus, Integer::sum);
      return this;
    }

    Result pending(Task task) {
      return pending(task, 512);
    }

    Result pending(Task task, int megabytesPerCpu) {
      submit(task, "10s", megabytesPerCpu);
      new Result(runUntil("39s")).evicts().counts("0 0 0 0 0 0");
      return new Result(runUntil("40s"));
    }

    private void submit(Task task, String at, int megabytesPerCpu) {
      jobs.add(task.yaml(at, megabytesPerCpu));
      guarantees(task.role(), task.production() ? task.cpus() : 0);
    }

    private Simulation runUntil(String until) {
      List<String> queues = new ArrayList<>();
      guarantees.forEach(
          (role, cpu) -> queues.add("%s: {guarantee: {cpu: %d}}".formatted(role, cpu)));
      String scenario =
          """
          preemption: {priority_timeout: 30s, guarantee_timeout: 30s}
          queues: {%s}
          nodes: [{name: host, resources: {cpu: %d, memory: %dMi}}]
          jobs: %s
          until: %s
          """
              .formatted(String.join(", ", queues), cpus, megabytes, jobs, until);
      return Simulation.run(ScenarioFile.read(scenario.getBytes(UTF_8)), Simulation.Observer.NONE);
    }
  }

  private record Result(Simulation simulation) {
    Result evicts(String... names) {
      assertThat(simulation.history().rejected()).isEmpty();
      assertThat(simulation.history().preempted())
          .isEqualTo(Stream.of(names).collect(Collectors.toMap(name -> name, _ -> 1)));
      return this;
    }

    /** In the order of {@link #COUNTERS}. */
    void counts(String expected) {
      Map<String, Long> vars = AuroraVars.of(simulation.figures());
      assertThat(
              COUNTERS.stream()
                  .map(name -> vars.get("preemptor_" + name).toString())
                  .collect(Collectors.joining(" ")))
          .isEqualTo(expected);
    }
  }
}
