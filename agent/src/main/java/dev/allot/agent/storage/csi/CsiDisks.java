package dev.allot.agent.storage.csi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.storage.Backend;
import dev.allot.agent.storage.SyncedFiles;
import dev.allot.agent.supervisor.Volume;
import dev.allot.api.agent.ProviderState.Disk;
import dev.allot.api.agent.ProviderState.Form;
import dev.allot.api.format.Texts;
import dev.allot.core.resource.Units;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Disks that a CSI plugin provides. A disk's directory under {@code mounts} is made before the
 * first call that publishes it and removed after the last that undoes that. Every call is
 * idempotent, so that directory is all the state that a recovery needs.
 */
public final class CsiDisks implements Backend {
  private static final Logger LOG = LoggerFactory.getLogger(CsiDisks.class);
  private static final int LONGEST_SOCKET_PATH = 107;

  private final CsiConfig config;
  private final Path directory;
  private final Consumer<String> counters;
  private final Set<String> missing = new HashSet<>();
  private @Nullable PluginProcess process;
  private @Nullable Connection connection;
  private boolean closed;
  private volatile @Nullable Plugin plugin;

  public CsiDisks(CsiConfig config, Path directory, Consumer<String> counters) {
    this.config = config;
    this.directory = directory;
    this.counters = counters;
  }

  @Override
  public void start() throws IOException {
    Plugin found = new Plugin(connect(), config.secrets());
    plugin = found;
    if (!found.createsVolumes()) {
      LOG.warn("The plugin {} cannot create volumes, so it has no pools", name(found));
    }
  }

  @Override
  public List<Space> measure(Collection<Disk> disks) throws IOException {
    List<Disk> made = disks.stream().filter(disk -> disk.form() != Form.RESERVED).toList();
    reportMissing(made);
    List<Space> spaces = new ArrayList<>();
    if (plugin().createsVolumes()) {
      for (Map.Entry<String, CsiConfig.Profile> each : config.profiles().entrySet()) {
        String name = each.getKey();
        long taken =
            made.stream().filter(disk -> disk.profile().equals(name)).mapToLong(Disk::bytes).sum();
        spaces.add(
            new Space(name, capacity(name, each.getValue(), taken), each.getValue().forms()));
      }
    }
    return spaces;
  }

  @Override
  public void make(Disk disk) throws IOException {
    CsiConfig.Profile profile = requireNonNull(config.profiles().get(disk.profile()));
    CsiVolume volume =
        plugin()
            .create(
                "allot-" + disk.id(),
                disk.bytes(),
                access(profile, disk.form()),
                profile.parameters());
    try {
      SyncedFiles.write(record(disk), volume);
    } catch (IOException e) {
      plugin().delete(volume);
      throw e;
    }
  }

  @Override
  public void remove(Disk disk) throws IOException {
    Optional<CsiVolume> volume = SyncedFiles.read(record(disk), CsiVolume.class);
    if (volume.isPresent()) {
      release(disk);
      plugin().delete(volume.get());
      SyncedFiles.removeTree(record(disk));
    }
  }

  @Override
  public void createData(Disk disk) throws IOException {
    try {
      Path data = publish(disk);
      if (disk.form() == Form.FILESYSTEM) {
        SyncedFiles.makeDirectory(data);
      }
    } finally {
      release(disk);
    }
  }

  @Override
  public void wipe(Disk disk) throws IOException {
    try {
      Path data = publish(disk);
      if (disk.form() == Form.FILESYSTEM) {
        SyncedFiles.removeTree(data);
      } else {
        zero(data);
      }
    } catch (Connection.Refusal e) {
      // A volume that the plugin has lost could otherwise never be destroyed.
      if (!e.isNotFound()) {
        throw e;
      }
    } finally {
      release(disk);
    }
  }

  @Override
  public Volume open(Disk disk, String path) throws IOException {
    Path data = publish(disk);
    if (Files.notExists(data)
        || (disk.form() == Form.FILESYSTEM && !Files.isDirectory(data, NOFOLLOW_LINKS))) {
      throw new IOException("the plugin published the volume for " + path + " without its data");
    }
    return new Volume(path, Volume.Kind.PLAIN, data);
  }

  @Override
  public void release(Disk disk) throws IOException {
    if (Files.exists(mounts(disk))) {
      plugin().unpublish(volume(disk), staging(disk), target(disk));
      // One by one, so that whatever a plugin left in them is never deleted.
      Files.deleteIfExists(target(disk));
      Files.deleteIfExists(staging(disk));
      Files.delete(mounts(disk));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (connection != null) {
      connection.close();
    }
    if (process != null) {
      process.close();
    }
  }

  private synchronized Connection connect() throws IOException {
    Path socket = config.endpoint() != null ? config.endpoint() : directory.resolve("csi.sock");
    if (closed) {
      throw new IOException("the agent is stopping");
    } else if (socket.toString().getBytes(UTF_8).length > LONGEST_SOCKET_PATH) {
      throw new IOException(socket + " is too long for a socket; set a shorter endpoint");
    }
    SyncedFiles.makeDirectory(directory);
    if (process == null && !config.command().isEmpty()) {
      process =
          new PluginProcess(
              config.command(), socket, directory.resolve("plugin.log"), this::exited);
      process.start();
    }
    if (connection == null) {
      connection = new Connection(socket);
    }
    return connection;
  }

  private void exited() {
    Plugin known = plugin;
    if (known == null || known.hasController()) {
      counters.accept(CsiService.CONTROLLER.terminations());
    }
    counters.accept(CsiService.NODE.terminations());
  }

  private long capacity(String name, CsiConfig.Profile profile, long taken) throws IOException {
    OptionalLong available =
        plugin().available(access(profile, profile.forms().getFirst()), profile.parameters());
    Long limit = profile.capacity();
    if (available.isPresent()) {
      long most = limit == null ? Units.MAX_AMOUNT : limit;
      return Math.min(most, Math.clamp(available.getAsLong(), 0, most) + taken);
    } else if (limit == null) {
      throw new IOException(
          "the plugin cannot tell its capacity; give the profile " + name + " one");
    }
    return limit;
  }

  /** The record of a volume that has vanished stays, since the plugin may get it back. */
  private void reportMissing(List<Disk> disks) {
    try {
      Optional<Set<String>> listed = plugin().list();
      for (Disk disk : listed.isPresent() ? disks : List.<Disk>of()) {
        if (!listed.get().contains(volume(disk).id()) && missing.add(disk.id())) {
          LOG.warn("The plugin {} does not list the disk {}", name(plugin()), disk.id());
        }
      }
    } catch (IOException e) {
      LOG.debug("The volumes are listed again at the next refresh", e);
    }
  }

  /** Returns where the data is. */
  private Path publish(Disk disk) throws IOException {
    CsiVolume volume = volume(disk);
    SyncedFiles.makeDirectory(staging(disk));
    plugin().publish(volume, staging(disk), target(disk));
    return disk.form() == Form.BLOCK ? target(disk) : target(disk).resolve(PrivateMount.DATA);
  }

  private static void zero(Path device) throws IOException {
    try (FileChannel channel = FileChannel.open(device, StandardOpenOption.WRITE)) {
      ByteBuffer zeros = ByteBuffer.allocate(1 << 20);
      for (long left = channel.size(); left > 0; ) {
        left -= channel.write(zeros.clear().limit((int) Math.min(left, zeros.capacity())));
      }
      channel.force(true);
    }
  }

  private static CsiVolume.Access access(CsiConfig.Profile profile, Form form) {
    return new CsiVolume.Access(form == Form.BLOCK, profile.fsType(), profile.mountFlags());
  }

  private static String name(Plugin plugin) {
    return Texts.quote(plugin.name());
  }

  private Plugin plugin() {
    return requireNonNull(plugin);
  }

  private CsiVolume volume(Disk disk) throws IOException {
    return SyncedFiles.read(record(disk), CsiVolume.class)
        .orElseThrow(() -> new IOException(record(disk) + " is missing"));
  }

  private Path record(Disk disk) {
    return directory.resolve("volumes").resolve(disk.id() + ".json");
  }

  private Path mounts(Disk disk) {
    return directory.resolve("mounts").resolve(disk.id());
  }

  private Path staging(Disk disk) {
    return mounts(disk).resolve("staging");
  }

  private Path target(Disk disk) {
    return mounts(disk).resolve("target");
  }
}
