package dev.allot.agent.storage;

import static java.util.Objects.requireNonNull;

import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A node's providers without the rest of an agent. */
@Timeout(300)
abstract class StorageFixture {
  static final AttemptId ATTEMPT = new AttemptId(1, 0, 1);

  @TempDir Path root;
  Storage storage;
  Operator operator;
  private String provider;

  /** Stops the running one, which like a kill leaves what is pending as it is. */
  void start(String name, StorageConfig config) throws IOException {
    stop();
    provider = name;
    storage = new Storage(new DataDirectory(root), config);
    connect();
  }

  void startReady(String name, StorageConfig config) throws IOException {
    start(name, config);
    operator.awaitState(ProviderState::ready);
  }

  void connect() {
    BlockingQueue<ToServer> inbox = new LinkedBlockingQueue<>();
    operator = new Operator(provider, storage::handle, () -> take(inbox));
    storage.reportTo(inbox::addAll);
  }

  @AfterEach
  void stop() {
    if (storage != null) {
      storage.close();
      storage = null;
    }
  }

  Path open(ToAgent.Mount mount) {
    return storage.acquire(ATTEMPT, List.of(mount)).join().getFirst().source();
  }

  /** The provider's, without their prefix. */
  Map<String, Long> metrics() {
    String prefix = "resource_providers/org.apache.mesos.rp.local.storage." + provider + "/";
    MesosSnapshot snapshot = new MesosSnapshot();
    storage.metrics().addTo(snapshot);
    Map<String, Long> metrics = new TreeMap<>();
    snapshot
        .values()
        .forEach(
            (key, value) -> {
              if (key.startsWith(prefix)) {
                metrics.put(key.substring(prefix.length()), value.longValue());
              }
            });
    return metrics;
  }

  Map<String, Long> metricsAboveZero() {
    Map<String, Long> metrics = metrics();
    metrics.values().removeIf(value -> value == 0);
    return metrics;
  }

  private static ToServer take(BlockingQueue<ToServer> inbox) {
    try {
      return requireNonNull(inbox.poll(90, TimeUnit.SECONDS), "the provider says nothing");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
