package dev.allot.agent.metrics;

import dev.allot.agent.supervisor.Tally;
import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.api.metrics.Metrics;
import dev.allot.api.metrics.Rows;
import dev.allot.core.job.Outcome;
import dev.allot.core.resource.Resources;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/**
 * What an agent knows of its node.
 *
 * @param tasks empty if the supervisor did not answer
 */
public record AgentMetrics(
    long startedAt,
    boolean connected,
    Resources capacity,
    Resources lendable,
    Optional<Tally> tasks,
    Metrics storage)
    implements Metrics {
  private static final List<String> LENT = List.of(Resources.CPU, Resources.MEMORY);

  private enum TaskState {
    RUNNING,
    STOPPING
  }

  @Override
  public void addTo(Exposition out) {
    out.of(connected)
        .gauge("agent_connected", "1 while the agent has joined a server.", it -> it ? 1 : 0);
    out.of(startedAt)
        .gauge(
            "agent_start_time_seconds", "When the agent started, since 1970.", Exposition::seconds);
    out.of(capacity)
        .byResource(Resources::names)
        .gauge("agent_capacity", "The node's declared size.", it -> it);
    out.of(lendable)
        .byResource(_ -> LENT)
        .gauge("agent_lendable", "What revocable tasks may have in all.", it -> it);
    storage.addTo(out);
    tasks.map(out::of).ifPresent(this::addTasks);
  }

  @Override
  public void addTo(MesosSnapshot snapshot) {
    snapshot.put("slave/registered", connected ? 1 : 0);
    snapshot.put("slave/uptime_secs", Exposition.seconds(System.currentTimeMillis() - startedAt));
    storage.addTo(snapshot);
    tasks.ifPresent(tally -> addTasks(snapshot, tally));
  }

  private void addTasks(Rows<Tally> tally) {
    tally
        .byResource(_ -> LENT)
        .gauge(
            "agent_lent", "What revocable tasks have been given.", it -> new Resources(it.lent()));
    tally.counter(
        "agent_evictions",
        "Revocable attempts that the node has evicted.",
        it -> (double) it.evictions());
    tally
        .byResource(_ -> capacity.names())
        .gauge(
            "agent_used", "What the node's tasks have been given.", it -> new Resources(it.used()));
    tally
        .by("state", EnumSet.allOf(TaskState.class))
        .gauge(
            "agent_tasks",
            "Attempts on the node.",
            part ->
                part.key() == TaskState.STOPPING
                    ? part.of().stopping()
                    : part.of().running() - part.of().stopping());
    tally
        .by("outcome", EnumSet.complementOf(EnumSet.of(Outcome.PREEMPTED)))
        .counter(
            "agent_attempts_ended",
            "Attempts that have ended. All that were stopped count as cancelled.",
            part -> part.of().ended().getOrDefault(part.key(), 0L).doubleValue());
  }

  private void addTasks(MesosSnapshot snapshot, Tally tally) {
    snapshot.putResources("slave/", capacity, new Resources(tally.used()));
    snapshot.putRevocable("slave/", lendable, new Resources(tally.lent()));
    snapshot.putTasks(
        "slave/",
        tally.running(),
        tally.stopping(),
        tally.ended(),
        tally.ended().getOrDefault(Outcome.PREEMPTED, 0L));
    snapshot.put("slave/executors_preempted", tally.evictions());
    snapshot.put("slave/frameworks_active", tally.jobs());
    snapshot.put("slave/executors_running", (long) tally.running() - tally.stopping());
    snapshot.put("slave/executors_terminating", tally.stopping());
    snapshot.put(
        "slave/executors_terminated",
        tally.ended().values().stream().mapToLong(Long::longValue).sum());
  }
}
