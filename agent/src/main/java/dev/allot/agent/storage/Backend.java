package dev.allot.agent.storage;

import dev.allot.agent.supervisor.Volume;
import dev.allot.api.agent.ProviderState.Disk;
import dev.allot.api.agent.ProviderState.Form;
import java.io.IOException;
import java.util.Collection;
import java.util.List;

/**
 * Where a provider's disks really are. A crash may cut any call short, and it is then made again.
 * Calls for one disk never overlap.
 */
public interface Backend extends AutoCloseable {
  /**
   * The room of one profile.
   *
   * @param capacity in bytes, with the disks that were made in it
   */
  record Space(String profile, long capacity, List<Form> forms) {}

  /** Comes first, and is repeated until it succeeds. */
  void start() throws IOException;

  List<Space> measure(Collection<Disk> disks) throws IOException;

  /** Gives a disk its form, or leaves nothing behind. */
  void make(Disk disk) throws IOException;

  void remove(Disk disk) throws IOException;

  void createData(Disk disk) throws IOException;

  void wipe(Disk disk) throws IOException;

  /** Makes the data reachable on this node, for a task that wants it at {@code path}. */
  Volume open(Disk disk, String path) throws IOException;

  /** Undoes whatever {@link #open} has done. */
  void release(Disk disk) throws IOException;

  @Override
  void close();
}
