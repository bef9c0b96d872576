package dev.allot.server.storage;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.agent.ProviderState;
import dev.allot.api.format.VolumeFile;
import dev.allot.api.wire.PoolList;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import dev.allot.server.storage.StoredVolume.Pool;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses a pool for a volume, or says why none will do. */
record Pools(Providers providers, VolumeTable volumes) {
  private static final Comparator<PoolList.Pool> BY_ROOM =
      Comparator.comparingLong(PoolList.Pool::free);

  /** The pools of ready providers, less the room that is already spoken for. */
  Stream<PoolList.Pool> on(Collection<String> nodes) {
    return nodes.stream()
        .flatMap(
            node ->
                providers.of(node).stream()
                    .filter(ProviderState::ready)
                    .flatMap(state -> state.pools().stream().map(pool -> of(node, state, pool))));
  }

  Optional<Pool> roomiest(VolumeFile wanted, Collection<String> nodes) {
    return fitting(wanted, nodes).max(BY_ROOM).map(Pools::keyOf);
  }

  /** The first with room for the volume's companions too, or else the first with room for it. */
  Optional<Pool> first(StoredVolume volume, Collection<String> nodes) {
    return fitting(volume.wanted(), nodes)
        .filter(pool -> pool.free() >= volume.bytesTogether())
        .findFirst()
        .or(() -> fitting(volume.wanted(), nodes).findFirst())
        .map(Pools::keyOf);
  }

  /** Without capital or full stop. {@code where} describes the nodes, as in "connected node". */
  String whyNone(VolumeFile wanted, Collection<String> nodes, String where) {
    if (nodes.isEmpty()) {
      return "there is no " + where;
    }
    List<String> profiles = on(nodes).map(PoolList.Pool::profile).distinct().sorted().toList();
    if (profiles.isEmpty()) {
      return "no " + where + " has a storage provider that is ready";
    } else if (!profiles.contains(profileOf(wanted))) {
      return "no %s has a pool of profile '%s'; on offer: %s"
          .formatted(where, profileOf(wanted), String.join(", ", profiles));
    }
    return able(wanted, nodes)
        .max(BY_ROOM)
        .map(
            best ->
                "the pools are full: it needs %s, and the most that one has free is %s, on node %s"
                    .formatted(size(wanted.bytes()), size(best.free()), best.node()))
        .orElse(
            "no pool of profile '%s' makes %s"
                .formatted(profileOf(wanted), wanted.block() ? "block devices" : "filesystems"));
  }

  private Stream<PoolList.Pool> fitting(VolumeFile wanted, Collection<String> nodes) {
    return able(wanted, nodes).filter(pool -> pool.free() >= wanted.bytes());
  }

  private Stream<PoolList.Pool> able(VolumeFile wanted, Collection<String> nodes) {
    return on(nodes)
        .filter(pool -> pool.profile().equals(profileOf(wanted)))
        .filter(pool -> wanted.block() ? pool.blocks() : pool.filesystems());
  }

  private PoolList.Pool of(String node, ProviderState provider, ProviderState.Pool pool) {
    long promised = volumes.promised(new Pool(node, provider.name(), pool.profile()));
    return new PoolList.Pool(
        node,
        provider.name(),
        pool.profile(),
        Math.max(0, pool.free() - promised),
        pool.forms().contains(ProviderState.Form.FILESYSTEM),
        pool.forms().contains(ProviderState.Form.BLOCK));
  }

  private static Pool keyOf(PoolList.Pool pool) {
    return new Pool(pool.node(), pool.provider(), pool.profile());
  }

  private static String profileOf(VolumeFile wanted) {
    return requireNonNullElse(wanted.profile(), ProviderState.DEFAULT_PROFILE);
  }

  private static String size(long bytes) {
    return Units.format(Resources.DISK, bytes);
  }
}
