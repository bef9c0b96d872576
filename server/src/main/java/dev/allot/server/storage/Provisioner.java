package dev.allot.server.storage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.wire.Json;
import dev.allot.core.Millis;
import dev.allot.core.storage.Volume;
import dev.allot.server.loop.Batch;
import dev.allot.server.storage.StoredVolume.Pool;
import dev.allot.server.storage.StoredVolume.Setback;
import dev.allot.server.storage.StoredVolume.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves volumes from step to step within one turn.
 *
 * @param outbox takes messages for a node, to be sent if the turn is committed
 */
record Provisioner(
    Batch batch, VolumeTable volumes, Providers providers, BiConsumer<String, ToAgent> outbox) {
  private static final long PAUSE_AFTER_DROP = 20;
  private static final long PAUSE_AFTER_FAILURE = Millis.SECOND;
  private static final long LONGEST_PAUSE = 5 * Millis.MINUTE;

  static Site siteIn(Pool pool) {
    return new Site(pool, UUID.randomUUID().toString());
  }

  /** Takes the status of the operation that a volume awaits. */
  void settle(StoredVolume volume, Operation.Status status) {
    OperationLog.ended(batch, status);
    Operation.Type step = requireNonNull(volume.step());
    volumes.put(
        switch (status.outcome()) {
          case FINISHED -> finished(volume, step);
          case DROPPED -> setBack(volume.before(step), PAUSE_AFTER_DROP, volume.failure());
          case FAILED ->
              setBack(
                  volume.before(Steps.undoing(step)),
                  // The undoing of a half-made volume begins at once.
                  Steps.undoes(step) ? PAUSE_AFTER_FAILURE : 0,
                  "%s failed on node %s: %s"
                      .formatted(Json.name(step), volume.node(), status.message()));
        });
  }

  /** Does what can be done for a volume now, and returns when to try again, if by the clock. */
  long advance(String name) {
    StoredVolume volume = volumes.get(name);
    Volume.State state = batch.scheduler().volume(name).orElseThrow().state();
    Site site = volume.site();
    if (site == null) {
      if (batch.scheduler().jobsUsing(name).isEmpty()) {
        remove(name);
        return Millis.NEVER;
      }
      return place(volume);
    }
    Operation.Type step = volume.step();
    if (state == Volume.State.DESTROYING && volume.operation() == null) {
      step = Steps.undoing(requireNonNullElse(step, Operation.Type.CREATE));
    } else if (step == null) {
      show(volume, Volume.State.READY, "");
      return Millis.NEVER;
    }
    String obstacle = providers.obstacle(site.pool());
    show(volume, state, requireNonNullElse(obstacle, failureOf(volume)));
    ProviderState provider = providers.ready(site.pool());
    if (volume.operation() != null) {
      return Millis.NEVER;
    } else if (provider == null || retryAt(volume) > batch.now()) {
      if (step != volume.step()) {
        volumes.put(volume.before(step));
      }
      return provider == null ? Millis.NEVER : retryAt(volume);
    }
    send(volume, step, site, provider);
    return Millis.NEVER;
  }

  void remove(String name) {
    batch.scheduler().removeVolume(batch.now(), name);
    volumes.remove(name);
  }

  private StoredVolume finished(StoredVolume volume, Operation.Type step) {
    Operation.Type next = Steps.after(step, volume.wanted().block());
    if (step == Operation.Type.UNRESERVE) {
      return setBack(volume, PAUSE_AFTER_FAILURE, volume.failure()).at(null);
    }
    // A failure is remembered until the volume is ready, so that pauses between rounds grow.
    boolean clean = next == null || volume.failure() == null;
    return volume.before(next).with(clean ? null : volume.setback());
  }

  private long place(StoredVolume volume) {
    if (retryAt(volume) > batch.now()) {
      show(volume, Volume.State.CREATING, failureOf(volume));
      return retryAt(volume);
    }
    List<String> nodes = new ArrayList<>(batch.scheduler().nodesFor(volume.name()));
    if (volume.wanted().node() != null) {
      nodes.retainAll(List.of(volume.wanted().node()));
    }
    if (volume.setback() != null && nodes.remove(volume.setback().node())) {
      nodes.add(volume.setback().node());
    }
    Pools pools = new Pools(providers, volumes);
    Optional<Pool> pool = pools.first(volume, nodes);
    if (pool.isEmpty()) {
      String why = pools.whyNone(volume.wanted(), nodes, "connected node that suits its job");
      show(volume, Volume.State.CREATING, "It has no place: " + why + ".");
      return Millis.NEVER;
    }
    volumes.put(volume.at(siteIn(pool.get())));
    return advance(volume.name());
  }

  private void send(StoredVolume volume, Operation.Type step, Site site, ProviderState provider) {
    Operation operation =
        new Operation(
            UUID.randomUUID().toString(),
            step,
            site.disk(),
            site.pool().profile(),
            volume.wanted().queue(),
            volume.wanted().bytes());
    volumes.put(volume.before(step).sentAs(operation.id()));
    OperationLog.began(batch, operation, volume.name(), site.pool());
    outbox.accept(
        site.pool().node(), new ToAgent.Apply(provider.name(), provider.version(), operation));
  }

  private StoredVolume setBack(StoredVolume volume, long firstPause, @Nullable String failure) {
    int before = volume.setback() == null ? 0 : volume.setback().count();
    long pause = Math.min(LONGEST_PAUSE, firstPause << Math.min(before, 20));
    int count = firstPause == 0 ? before : before + 1;
    return volume.with(
        new Setback(count, batch.now() + pause, requireNonNull(volume.node()), failure));
  }

  private void show(StoredVolume volume, Volume.State state, String note) {
    batch.scheduler().updateVolume(batch.now(), volume.name(), volume.node(), state, note);
  }

  private static long retryAt(StoredVolume volume) {
    return volume.setback() == null ? 0 : volume.setback().retryAt();
  }

  private static String failureOf(StoredVolume volume) {
    return volume.failure() == null ? "" : "The step " + volume.failure();
  }
}
