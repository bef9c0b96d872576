package dev.allot.agent.storage;

import dev.allot.agent.storage.csi.CsiService;
import dev.allot.api.agent.Operation;
import dev.allot.api.agent.Operation.Outcome;
import dev.allot.api.agent.ProviderState.Pool;
import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.api.metrics.Metrics;
import dev.allot.api.metrics.Rows;
import dev.allot.api.wire.Json;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.EnumSet;
import java.util.List;

/** Views of the providers' checkpoints. */
record StorageMetrics(List<Reading> providers) implements Metrics {
  private static final String UNKNOWN = Checkpoint.counter(null, Outcome.DROPPED);

  record Reading(String name, boolean ready, Checkpoint saved, List<Pool> pools) {
    static Reading of(Provider provider) {
      return new Reading(
          provider.name(), provider.ready().isDone(), provider.saved(), provider.pools());
    }

    long pending(Operation.Type type) {
      return saved.pending().values().stream().filter(it -> it.type() == type).count();
    }
  }

  @Override
  public void addTo(Exposition out) {
    Rows<Reading> rows = out.of(providers, it -> Labels.of("provider", it.name()));
    rows.gauge("storage_ready", "1 once the provider has recovered.", it -> it.ready() ? 1 : 0);
    rows.counter(
        "storage_unknown_operations_dropped",
        "Operations that the server asked after and the provider had never seen.",
        it -> (double) it.saved().count(UNKNOWN));
    rows.by("service", EnumSet.allOf(CsiService.class))
        .counter(
            "storage_plugin_terminations",
            "Exits of a CSI plugin that the agent launched.",
            it -> (double) it.of().saved().count(it.key().terminations()));

    var operations = rows.by("operation", EnumSet.allOf(Operation.Type.class));
    operations.gauge(
        "storage_operations_pending",
        "Operations that are recorded and have not ended.",
        it -> (double) it.of().pending(it.key()));
    operations
        .by("outcome", EnumSet.allOf(Outcome.class))
        .counter(
            "storage_operations",
            "Operations that have ended.",
            it -> (double) it.of().of().saved().count(Checkpoint.counter(it.of().key(), it.key())));

    var pools = rows.by(Reading::pools, (Pool pool) -> Labels.of("profile", pool.profile()));
    pools.gauge("storage_pool_bytes", "A pool's size.", it -> (double) it.key().capacity());
    pools.gauge(
        "storage_pool_free_bytes", "What can still be reserved.", it -> (double) it.key().free());
  }

  @Override
  public void addTo(MesosSnapshot snapshot) {
    for (Reading provider : providers) {
      String prefix = "resource_providers/" + Provider.TYPE + "." + provider.name() + "/";
      for (Operation.Type type : Operation.Type.values()) {
        snapshot.put(prefix + "operations/" + Json.name(type) + "/pending", provider.pending(type));
        for (Outcome outcome : Outcome.values()) {
          String counter = Checkpoint.counter(type, outcome);
          snapshot.put(prefix + counter, provider.saved().count(counter));
        }
      }
      snapshot.put(prefix + UNKNOWN, provider.saved().count(UNKNOWN));
      for (CsiService service : CsiService.values()) {
        String counter = service.terminations();
        snapshot.put(prefix + counter, provider.saved().count(counter));
      }
    }
  }
}
