package dev.allot.agent.storage;

import static java.util.stream.Collectors.groupingBy;

import dev.allot.agent.storage.csi.CsiConfig;
import dev.allot.agent.storage.csi.CsiDisks;
import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.Volume;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.format.Texts;
import dev.allot.api.metrics.Metrics;
import dev.allot.core.Millis;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * All of a node's providers. Requests are dealt with in the order of their arrival on one thread,
 * so no caller waits for a disk.
 */
public final class Storage implements AutoCloseable {
  private static final long REPEAT_MILLIS = 2 * Millis.SECOND;
  private static final long READY_MILLIS = Millis.MINUTE;

  private final Map<String, Provider> providers = new LinkedHashMap<>();
  private final ScheduledThreadPoolExecutor inbox =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform().name("storage").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());
  private volatile Consumer<List<ToServer>> server = _ -> {};

  /** Reads the checkpoints, and recovers in the background. */
  public Storage(DataDirectory data, StorageConfig config) throws IOException {
    Path root = data.root().resolve("storage");
    Path local = root.resolve(ProviderState.LOCAL);
    add(
        new Provider(
            ProviderState.LOCAL,
            local,
            CsiConfig.REFRESH_MILLIS,
            this::send,
            _ -> new LocalDisks(local.resolve("disks"), config.localBytes())));
    for (CsiConfig plugin : config.plugins()) {
      Path directory = root.resolve(plugin.name());
      add(
          new Provider(
              plugin.name(),
              directory,
              plugin.refreshMillis(),
              this::send,
              counters -> new CsiDisks(plugin, directory, counters)));
    }
    providers.values().forEach(Provider::start);
    var _ =
        inbox.scheduleWithFixedDelay(
            () -> providers.values().forEach(Provider::repeatStatuses),
            REPEAT_MILLIS,
            REPEAT_MILLIS,
            TimeUnit.MILLISECONDS);
  }

  /** Fails if a provider has not recovered within a minute. */
  public void awaitReady() throws IOException, InterruptedException {
    for (Provider provider : providers.values()) {
      try {
        provider.ready().get(READY_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException | ExecutionException e) {
        String why = provider.complaint().isEmpty() ? "it does not answer" : provider.complaint();
        throw new IOException(
            "the storage provider " + provider.name() + " is not ready: " + why, e);
      }
    }
  }

  /** Tells a new connection everything, and from then on each change. */
  public void reportTo(Consumer<List<ToServer>> connection) {
    inbox.execute(
        () -> {
          server = connection;
          providers.values().forEach(Provider::announce);
          providers.values().forEach(Provider::repeatStatuses);
        });
  }

  /** A provider that is no longer configured says nothing, since it may have applied anything. */
  public void handle(ToAgent.ForStorage request) {
    Provider provider = providers.get(request.provider());
    if (provider != null) {
      inbox.execute(
          () -> {
            switch (request) {
              case ToAgent.Apply it -> provider.apply(it.version(), it.operation());
              case ToAgent.Reconcile it -> it.operations().forEach(provider::reconcile);
              case ToAgent.StatusAcknowledged it -> provider.acknowledge(it.operation());
            }
          });
    }
  }

  /** Readies an attempt's volumes. They are its until it is released, also after a failure. */
  public CompletableFuture<List<Volume>> acquire(AttemptId attempt, List<ToAgent.Mount> mounts) {
    return CompletableFuture.supplyAsync(() -> open(DataDirectory.name(attempt), mounts), inbox)
        .thenCompose(
            volumes ->
                CompletableFuture.allOf(volumes.toArray(CompletableFuture<?>[]::new))
                    .thenApply(_ -> volumes.stream().map(CompletableFuture::join).toList()));
  }

  public void release(AttemptId attempt) {
    String name = DataDirectory.name(attempt);
    inbox.execute(() -> providers.values().forEach(provider -> provider.release(name::equals)));
  }

  public void releaseAllBut(Collection<AttemptId> attempts) {
    Set<String> live = attempts.stream().map(DataDirectory::name).collect(Collectors.toSet());
    inbox.execute(
        () -> providers.values().forEach(each -> each.release(name -> !live.contains(name))));
  }

  public Metrics metrics() {
    return new StorageMetrics(providers.values().stream().map(StorageMetrics.Reading::of).toList());
  }

  @Override
  public void close() {
    inbox.close();
    try {
      for (Provider provider : providers.values()) {
        provider.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private List<CompletableFuture<Volume>> open(String attempt, List<ToAgent.Mount> mounts) {
    List<CompletableFuture<Volume>> volumes = new ArrayList<>();
    mounts.stream()
        .collect(groupingBy(ToAgent.Mount::provider))
        .forEach(
            (name, wanted) -> {
              Provider provider = providers.get(name);
              if (provider == null) {
                String why = "the node has no storage provider " + Texts.quote(name);
                volumes.add(CompletableFuture.failedFuture(new IOException(why)));
              } else {
                volumes.addAll(provider.acquire(attempt, wanted));
              }
            });
    return volumes;
  }

  private void add(Provider provider) {
    providers.put(provider.name(), provider);
  }

  private void send(List<ToServer> messages) {
    server.accept(messages);
  }
}
