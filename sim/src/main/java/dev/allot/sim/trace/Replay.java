package dev.allot.sim.trace;

import static java.util.Objects.requireNonNull;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Mapping;
import dev.allot.core.Millis;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.text.Words;
import dev.allot.sim.Scenario;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A history on given nodes, ready to be run under one queue file after another. */
public final class Replay {
  private final Trace trace;
  private final Machines machines;
  private final List<TraceJob> jobs = new ArrayList<>();
  private final List<Skipped> skipped;

  /** With no nodes, it runs on one pool of the size that the history shows. */
  public Replay(Trace trace, List<NodeSpec> nodes) {
    this.trace = trace;
    if (!nodes.isEmpty()) {
      machines = Machines.of(nodes);
    } else if (trace.pool != null) {
      machines = Machines.pool(trace.pool);
    } else {
      throw new InputException(
          "", 0, "it does not say how large the cluster is; describe the nodes with --nodes FILE");
    }
    Map<Ask, Boolean> canRun = new HashMap<>();
    Skipped misfits = new Skipped("would not fit on the empty cluster", 0, Integer.MAX_VALUE);
    for (TraceJob job : trace.jobs()) {
      if (canRun.computeIfAbsent(job.ask(), machines::canRun)) {
        jobs.add(job);
      } else {
        misfits = misfits.plus(new Skipped(misfits.reason(), 1, job.line()));
      }
    }
    skipped = new ArrayList<>(trace.skipped());
    if (misfits.rows() > 0) {
      skipped.add(misfits);
    }
    if (jobs.isEmpty()) {
      throw Trace.nothingToReplay(skipped);
    }
  }

  /** Such as {@code 4285 jobs on 40 nodes with cpu=1280}. */
  public String describe() {
    return Words.count(jobs.size(), "job") + " on " + machines.describe();
  }

  public List<Skipped> skipped() {
    return List.copyOf(skipped);
  }

  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(trace.warnings);
    machines
        .ignored()
        .forEach(name -> warnings.add("no node has " + name + ", so jobs run without theirs"));
    return warnings;
  }

  /**
   * The clock starts at the first submission. Each job is built only when its time comes.
   *
   * @param queues null makes them from the routes
   * @param checkpointEvery or {@link Millis#NEVER}
   */
  public Scenario scenario(@Nullable QueueConfig queues, Routes routes, long checkpointEvery) {
    Routes.Tree tree =
        routes.resolve(
            jobs.stream().map(TraceJob::owner).collect(Collectors.toSet()),
            trace.usualQueue(),
            queues);
    long origin = jobs.getFirst().submittedAt();
    Mapping nowhere = Mapping.empty();
    List<Scenario.Submission> submissions =
        new AbstractList<>() {
          @Override
          public Scenario.Submission get(int index) {
            TraceJob job = jobs.get(index);
            JobSpec spec =
                machines
                    .job(job.name(), job.ask())
                    .queue(requireNonNull(tree.leaves().get(job.owner())))
                    .user(job.owner().getOrDefault(Attribute.USER, ""))
                    .timeLimit(job.timeLimit())
                    .build();
            return new Scenario.Submission(
                job.submittedAt() - origin,
                spec,
                job.runtime(),
                /* exitsAfter= */ 0,
                checkpointEvery,
                requireNonNull(spec.resources()),
                nowhere);
          }

          @Override
          public int size() {
            return jobs.size();
          }
        };
    return new Scenario(
        describe(),
        tree.queues(),
        machines.nodes(),
        submissions,
        List.of(),
        Millis.NEVER,
        List.of(),
        nowhere);
  }
}
