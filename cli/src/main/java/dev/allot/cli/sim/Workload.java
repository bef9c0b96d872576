package dev.allot.cli.sim;

import dev.allot.api.format.InputException;
import dev.allot.api.format.QueueFile;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Terminal;
import dev.allot.core.Scheduler;
import dev.allot.core.quota.Policy;
import dev.allot.core.quota.QueueConfig;
import dev.allot.sim.Scenario;
import dev.allot.sim.ScenarioFile;
import dev.allot.sim.Simulation;
import dev.allot.sim.trace.Replay;
import dev.allot.sim.trace.Skipped;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Nodes and jobs that can be run under any queue file: a scenario's, or a history's. */
sealed interface Workload {
  /** With null, under its own queues. */
  Scenario under(@Nullable QueueConfig queues);

  Simulation run(Scenario scenario, Simulation.Observer observer);

  List<Skipped> skipped();

  List<String> warnings();

  /** A policy replaces that of every queue. */
  default Scenario under(@Nullable Path queueFile, @Nullable Policy policy) {
    Scenario scenario;
    try {
      scenario = under(queueFile == null ? null : readQueues(queueFile));
    } catch (InputException e) {
      throw Failure.badInput((queueFile == null ? "" : queueFile + ": ") + e.getMessage());
    }
    return policy == null ? scenario : scenario.under(policy);
  }

  private static QueueConfig readQueues(Path path) {
    InputFile file = InputFile.read(path, QueueFile.MAX_BYTES);
    return file.checked(
        () -> {
          QueueConfig queues = QueueFile.read(file.content());
          // A refusal during the run would point into the wrong file.
          new Scheduler().configure(0, queues, /* force= */ true);
          return queues;
        });
  }

  record Scripted(InputFile file, Scenario scenario) implements Workload {
    static Scripted read(Path path) {
      InputFile file = InputFile.read(path, ScenarioFile.MAX_BYTES);
      return new Scripted(file, file.checked(() -> ScenarioFile.read(file.content())));
    }

    @Override
    public Scenario under(@Nullable QueueConfig queues) {
      return queues == null ? scenario : scenario.under(queues);
    }

    @Override
    public Simulation run(Scenario variant, Simulation.Observer observer) {
      return file.checked(() -> Simulation.run(variant, observer));
    }

    @Override
    public List<Skipped> skipped() {
      return List.of();
    }

    @Override
    public List<String> warnings() {
      return List.of();
    }
  }

  record Recorded(TraceOptions options, Replay replay) implements Workload {
    static Recorded read(TraceOptions options) {
      Replay replay;
      try (Progress progress = new Progress()) {
        replay = options.read(progress);
      }
      Terminal.note("replaying " + replay.describe());
      Terminal.warn(replay.warnings());
      return new Recorded(options, replay);
    }

    @Override
    public Scenario under(@Nullable QueueConfig queues) {
      return options.scenario(replay, queues);
    }

    @Override
    public Simulation run(Scenario scenario, Simulation.Observer observer) {
      return Simulation.replay(scenario, observer);
    }

    @Override
    public List<Skipped> skipped() {
      return replay.skipped();
    }

    @Override
    public List<String> warnings() {
      return replay.warnings();
    }
  }
}
