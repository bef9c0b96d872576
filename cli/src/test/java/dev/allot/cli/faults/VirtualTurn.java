package dev.allot.cli.faults;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.isolation.Usage;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.server.nodes.Binding;
import dev.allot.server.nodes.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A transaction on the virtual store. */
final class VirtualTurn implements Turn {
  private static final Launch COMMAND = Launch.of(List.of("work"));

  final List<Runnable> writes = new ArrayList<>();
  private final List<Event> events = new ArrayList<>();
  private final VirtualStore store;
  private final Scheduler scheduler;
  private final long now;

  VirtualTurn(VirtualStore store, Scheduler scheduler, long now) {
    this.store = store;
    this.scheduler = scheduler;
    this.now = now;
  }

  void recordEvents() {
    events.addAll(scheduler.drainEvents());
  }

  boolean isEmpty() {
    return events.isEmpty() && writes.isEmpty();
  }

  @Override
  public Scheduler scheduler() {
    return scheduler;
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public List<Event> events() {
    return events;
  }

  @Override
  public Launch launchOf(long job) {
    return COMMAND;
  }

  @Override
  public List<ToAgent.Mount> mountsOf(AttemptId attempt) {
    return List.of();
  }

  @Override
  public boolean mayRunAsRoot(String user) {
    return false;
  }

  @Override
  public Optional<Integer> masterPort(AttemptId member) {
    return Optional.ofNullable(store.ports.get(new AttemptId(member.job(), 0, member.attempt())));
  }

  @Override
  public void setMasterPort(AttemptId master, int port) {
    writes.add(() -> store.ports.put(master, port));
  }

  @Override
  public void setPorts(AttemptId attempt, Map<String, Integer> ports) {
    throw new AssertionError("no virtual job has ports");
  }

  @Override
  public void setUsage(AttemptId attempt, Usage usage) {
    throw new AssertionError("virtual tasks are not measured");
  }

  @Override
  public void bind(String node, Binding binding) {
    writes.add(() -> store.bindings.put(node, binding));
  }

  @Override
  public void unbind(String node) {
    writes.add(() -> store.bindings.remove(node));
  }
}
