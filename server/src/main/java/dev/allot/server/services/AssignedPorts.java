package dev.allot.server.services;

import dev.allot.api.agent.Launch;
import dev.allot.api.wire.Address;
import dev.allot.core.Scheduler;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobKind;
import dev.allot.core.view.AttemptView;
import dev.allot.core.view.JobView;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The ports that nodes gave to attempts. They are stored, so a new leader needs no agent to answer.
 */
public final class AssignedPorts {
  /** A stored value. */
  private record Numbers(SortedMap<String, Integer> byName) {}

  /** An unfinished job, with those of its attempts that are fit to be called. */
  record Offer(JobView job, Set<AttemptId> healthy) {
    static Offer of(JobView job, Scheduler scheduler) {
      Set<AttemptId> healthy = new HashSet<>();
      for (AttemptView attempt : scheduler.attemptsOf(job.id())) {
        if (job.spec().kind() == JobKind.SERVICE ? attempt.healthy() : attempt.stop() == null) {
          healthy.add(attempt.id());
        }
      }
      return new Offer(job, healthy);
    }
  }

  private final Store store;

  AssignedPorts(Store store) {
    this.store = store;
  }

  public static void set(Writer writer, AttemptId id, Map<String, Integer> ports) {
    writer.execute(
        "UPDATE attempts SET ports = ? WHERE job = ? AND task = ? AND attempt = ?",
        StoredJson.write(new Numbers(new TreeMap<>(ports))),
        id.job(),
        id.task(),
        id.attempt());
  }

  /** What an unfinished job calls its ports. */
  List<String> namesOf(long job) {
    return new Select("body FROM launches")
        .where("job = ?", job)
        .first(store, row -> row.json("body", Launch.class).serving().ports())
        .orElse(List.of());
  }

  /** Of the attempts that have not ended, by task and port name. */
  List<Address> addressesOf(Offer offer) {
    List<List<Address>> byAttempt =
        new Select(
                "task, attempt, node, ports, address FROM attempts JOIN nodes ON nodes.name = node")
            .where("job = ? AND ended_at IS NULL AND ports IS NOT NULL", offer.job().id())
            .orderBy("task, attempt")
            .list(store, row -> addressesOf(offer, row));
    return byAttempt.stream().flatMap(List::stream).toList();
  }

  private static List<Address> addressesOf(Offer offer, Row row) {
    AttemptId id = new AttemptId(offer.job().id(), row.integer("task"), row.integer("attempt"));
    return row.json("ports", Numbers.class).byName().entrySet().stream()
        .map(
            port ->
                new Address(
                    Long.toString(id.job()),
                    id.task(),
                    id.attempt(),
                    row.text("node"),
                    port.getKey(),
                    row.text("address"),
                    port.getValue(),
                    offer.healthy().contains(id)))
        .toList();
  }
}
