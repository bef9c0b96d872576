package dev.allot.cli.faults;

import dev.allot.agent.supervisor.Convergence;
import dev.allot.agent.supervisor.Entry;
import dev.allot.agent.supervisor.Membership;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A node's journal and logs. It is sometimes full, and a crash loses what was not yet safe. */
final class VirtualDisk implements Convergence.Memory {
  private record Contents(
      Membership membership, Map<AttemptId, Entry> entries, Set<AttemptId> traces) {
    Contents copy() {
      return new Contents(membership, new LinkedHashMap<>(entries), new HashSet<>(traces));
    }
  }

  private final World world;
  private Contents seen;
  private Contents flushed;
  private Contents synced;

  VirtualDisk(World world, String identity) {
    this.world = world;
    synced = new Contents(new Membership(identity, "secret", "", 0), Map.of(), Set.of());
    flushed = synced;
    seen = synced.copy();
  }

  void crash(boolean powerCut) {
    flushed = powerCut ? synced : flushed;
    seen = flushed.copy();
  }

  Set<AttemptId> traces() {
    return seen.traces();
  }

  @Override
  public void join(String cluster, long epoch) {
    seen = new Contents(membership().joined(cluster, epoch), seen.entries(), seen.traces());
  }

  @Override
  public Membership membership() {
    return seen.membership();
  }

  @Override
  public Collection<Entry> entries() {
    return seen.entries().values();
  }

  @Override
  public Entry get(AttemptId attempt) {
    return seen.entries().get(attempt);
  }

  @Override
  public void put(Entry entry) {
    seen.entries().put(entry.attempt(), entry);
  }

  @Override
  public void forget(AttemptId attempt) {
    seen.entries().remove(attempt);
  }

  @Override
  public void flush() throws IOException {
    if (world.mishap(0.01)) {
      throw new IOException("No space left on device");
    }
    flushed = seen.copy();
  }

  @Override
  public void sync() throws IOException {
    flush();
    if (world.bug != Bug.NODE_DOES_NOT_SYNC) {
      synced = flushed;
    }
  }
}
