package dev.allot.server.storage;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.format.VolumeFile;
import dev.allot.api.wire.VolumeStatus;
import dev.allot.core.Refusal;
import dev.allot.core.storage.Volume;
import dev.allot.server.loop.Batch;
import dev.allot.server.storage.StoredVolume.Pool;
import dev.allot.server.storage.StoredVolume.Site;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What users ask of volumes, within one turn of the loop. A {@link Refusal} changes nothing. */
record Requests(Batch batch, Storage storage) {
  /** A repeat of a request whose volume is still being made joins the first. */
  VolumeStatus create(VolumeFile wanted) {
    String name = wanted.name();
    Optional<VolumeStatus> present = status(name);
    if (present.isPresent()) {
      if (present.get().state() == Volume.State.CREATING
          && storage.volumes().get(name).wanted().equals(wanted)) {
        return present.get();
      }
      throw conflict("volume '" + name + "' exists already, in queue " + present.get().queue());
    }
    Optional<Pool> pool = storage.pools().roomiest(wanted, nodesFor(wanted));
    if (pool.isEmpty()) {
      String where = "connected node" + (wanted.node() == null ? "" : " named " + wanted.node());
      throw conflict(storage.pools().whyNone(wanted, nodesFor(wanted), where));
    }
    batch.scheduler().addVolume(batch.now(), name, wanted.queue(), wanted.bytes());
    batch.scheduler().updateVolume(batch.now(), name, pool.get().node(), Volume.State.CREATING, "");
    storage.change(
        StoredVolume.unplaced(wanted, wanted.bytes(), batch.now())
            .at(Provisioner.siteIn(pool.get())));
    return status(name).orElseThrow();
  }

  /** Whether a pool for the volume may turn up in a moment. */
  boolean isEarlyFor(VolumeFile wanted) {
    return storage.providers().anyStarting()
        && storage.pools().roomiest(wanted, nodesFor(wanted)).isEmpty();
  }

  /** Empty if there is no such volume. A repeat tries a step that failed again at once. */
  Optional<VolumeStatus> destroy(String name, boolean force) {
    StoredVolume volume = storage.volumes().find(name);
    if (volume == null) {
      return Optional.empty();
    }
    Site site = volume.site();
    boolean absent = site != null && !storage.providers().isReported(site.pool());
    boolean begun = status(name).orElseThrow().state() == Volume.State.DESTROYING;
    if (site != null && absent && !force && !begun && batch.scheduler().jobsUsing(name).isEmpty()) {
      throw conflict(
          ("provider %s on node %s, which has volume '%s', is not connected; if it is gone for"
                  + " good, force forgets the volume and leaves its data there")
              .formatted(site.pool().provider(), site.pool().node(), name));
    }
    batch.scheduler().updateVolume(batch.now(), name, volume.node(), Volume.State.DESTROYING, "");
    storage.change(volume.with(null));
    Optional<VolumeStatus> status = status(name);
    if (absent && force) {
      forget(volume);
    }
    return status;
  }

  Optional<VolumeStatus> status(String name) {
    return batch.scheduler().volume(name).map(this::statusOf);
  }

  private void forget(StoredVolume volume) {
    if (volume.operation() != null) {
      OperationLog.ended(
          batch,
          new Operation.Status(
              volume.operation(), Operation.Outcome.DROPPED, "the volume was forgotten by force"));
    }
    storage.provisioner(batch).remove(volume.name());
  }

  private Collection<String> nodesFor(VolumeFile wanted) {
    return storage.providers().nodes().stream()
        .filter(node -> wanted.node() == null || wanted.node().equals(node))
        .toList();
  }

  private VolumeStatus statusOf(Volume volume) {
    StoredVolume stored = storage.volumes().get(volume.name());
    Site site = stored.site();
    return new VolumeStatus(
        volume.name(),
        volume.queue(),
        volume.bytes(),
        stored.wanted().block(),
        site == null ? stored.wanted().profile() : site.pool().profile(),
        stored.node(),
        site == null ? null : site.pool().provider(),
        volume.state(),
        site != null && volume.state() == Volume.State.READY
            ? obstacleToUse(site)
            : volume.note().isEmpty() ? null : volume.note(),
        stored.failure() != null
            && stored.setback() != null
            && stored.setback().retryAt() > batch.now(),
        batch.scheduler().jobsUsing(volume.name()).stream().map(String::valueOf).toList(),
        Instant.ofEpochMilli(stored.createdAt()));
  }

  private @Nullable String obstacleToUse(Site site) {
    ProviderState provider = storage.providers().ready(site.pool());
    if (provider == null) {
      return storage.providers().obstacle(site.pool());
    }
    return provider.disks().stream().anyMatch(disk -> disk.id().equals(site.disk()))
        ? null
        : "Its node no longer has it; was the agent given another data directory?";
  }

  private static Refusal conflict(String message) {
    return new Refusal(Refusal.Kind.CONFLICT, List.of(), message);
  }
}
