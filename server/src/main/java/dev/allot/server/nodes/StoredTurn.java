package dev.allot.server.nodes;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.isolation.Usage;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.server.access.Users;
import dev.allot.server.jobs.Attempts;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.loop.Batch;
import dev.allot.server.services.AssignedPorts;
import dev.allot.server.storage.Mounts;
import dev.allot.server.store.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A turn whose records are in the store. */
record StoredTurn(Batch batch) implements Turn {
  static Map<String, Binding> bindings(Writer writer) {
    Map<String, Binding> all = new HashMap<>();
    writer.forEach(
        "SELECT * FROM nodes",
        row -> all.put(row.text("name"), new Binding(row.text("identity"), row.text("address"))));
    return all;
  }

  @Override
  public Scheduler scheduler() {
    return batch.scheduler();
  }

  @Override
  public long now() {
    return batch.now();
  }

  @Override
  public List<Event> events() {
    return batch.events();
  }

  @Override
  public Launch launchOf(long job) {
    return Jobs.launchOf(batch.writer(), job);
  }

  @Override
  public List<ToAgent.Mount> mountsOf(AttemptId attempt) {
    return Mounts.of(batch.writer(), attempt);
  }

  @Override
  public boolean mayRunAsRoot(String user) {
    return Users.mayRunAsRoot(batch.writer(), user);
  }

  @Override
  public Optional<Integer> masterPort(AttemptId member) {
    return Attempts.masterPort(batch.writer(), member);
  }

  @Override
  public void setMasterPort(AttemptId master, int port) {
    Attempts.setMasterPort(batch.writer(), master, port);
  }

  @Override
  public void setPorts(AttemptId attempt, Map<String, Integer> ports) {
    AssignedPorts.set(batch.writer(), attempt, ports);
  }

  @Override
  public void setUsage(AttemptId attempt, Usage usage) {
    Attempts.setUsage(batch.writer(), attempt, usage);
  }

  @Override
  public void bind(String node, Binding binding) {
    batch
        .writer()
        .execute(
            "INSERT INTO nodes (name, identity, address) VALUES (?, ?, ?) ON CONFLICT (name) DO"
                + " UPDATE SET identity = excluded.identity, address = excluded.address",
            node,
            binding.identity(),
            binding.address());
  }

  @Override
  public void unbind(String node) {
    batch.writer().execute("DELETE FROM nodes WHERE name = ?", node);
  }
}
