package dev.allot.cli.testbed;

import static dev.allot.cli.harness.Sandbox.await;

import dev.allot.api.client.Client;
import dev.allot.api.client.UnreachableException;
import dev.allot.api.format.JobFile;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** A user who submits job after job, each with a name of its own, and notes the answers. */
public final class Submitter {
  private static final Duration PACE = Duration.ofMillis(200);

  private final Map<String, String> acknowledged = new ConcurrentHashMap<>();
  private final Set<String> inDoubt = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> work;
  private volatile boolean stopping;

  public Submitter(Client client, Function<String, JobFile> jobNamed) {
    work =
        CompletableFuture.runAsync(
            () -> submitAll(client, jobNamed), task -> Thread.ofPlatform().daemon().start(task));
  }

  /** The jobs' ids, by name. */
  public Map<String, String> acknowledged() {
    return Map.copyOf(acknowledged);
  }

  /** The names of which the client said that they may have been accepted. */
  public Set<String> inDoubt() {
    return Set.copyOf(inDoubt);
  }

  /** Waits until a job that is submitted from now on has been acknowledged. */
  public void awaitProgress() {
    int before = acknowledged.size();
    await().until(() -> work.isDone() || acknowledged.size() > before + 1);
    work.getNow(null);
  }

  public void stop() {
    stopping = true;
    work.join();
  }

  private void submitAll(Client client, Function<String, JobFile> jobNamed) {
    for (int number = 0; !stopping; number++) {
      String name = "job-" + number;
      try {
        acknowledged.put(name, client.submit(jobNamed.apply(name)).id());
      } catch (UnreachableException e) {
        if (e.maybeDelivered()) {
          inDoubt.add(name);
        }
      }
      LockSupport.parkNanos(PACE.toNanos());
    }
  }
}
