package dev.allot.agent.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.LoopDevice;
import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.supervisor.Volume;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ProviderState.Disk;
import dev.allot.api.agent.ProviderState.Form;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The built-in backend. A disk is a directory that holds either an image for a loop device, or the
 * data itself. It is never mounted outside a task, so there is nothing to release.
 */
final class LocalDisks implements Backend {
  private static final Logger LOG = LoggerFactory.getLogger(LocalDisks.class);
  private static final String IMAGE = "image";
  private static final long PAGE = 4096;
  private static final int OWNER_ONLY = 0b110_000_000;

  private final Path root;
  private final @Nullable Long size;

  /** {@code size} is null for half of the room that there is. */
  LocalDisks(Path root, @Nullable Long size) {
    this.root = root;
    this.size = size;
  }

  @Override
  public void start() throws IOException {
    Files.createDirectories(root);
  }

  @Override
  public List<Space> measure(Collection<Disk> disks) {
    long room = root.toFile().getUsableSpace();
    for (Disk disk : disks) {
      room += image(disk).toFile().length();
    }
    long most = size == null ? room / 2 : room;
    // Five bits of it, so that the resource version does not change with every file on the machine.
    most &= -Math.max(1, Long.highestOneBit(most) >> 4);
    return List.of(
        new Space(
            ProviderState.DEFAULT_PROFILE,
            size == null ? most : Math.min(size, most),
            List.of(Form.FILESYSTEM, Form.BLOCK)));
  }

  @Override
  public void make(Disk disk) throws IOException {
    remove(disk);
    Path next = directory(disk).resolve("new");
    try {
      SyncedFiles.makeDirectory(directory(disk));
      Optional<String> obstacle = obstacle();
      obstacle.ifPresent(
          why -> LOG.warn("The size of the disk {} is not enforced: {}", disk.id(), why));
      if (disk.form() == Form.BLOCK) {
        allocate(next, disk.bytes());
      } else if (obstacle.isPresent()) {
        Files.createDirectory(next);
      } else {
        allocate(next, disk.bytes());
        format(next);
      }
      SyncedFiles.rename(next, obstacle.isPresent() ? plain(disk) : image(disk));
    } catch (IOException e) {
      remove(disk);
      throw e;
    }
  }

  @Override
  public void remove(Disk disk) throws IOException {
    SyncedFiles.removeTree(directory(disk));
  }

  @Override
  public void createData(Disk disk) throws IOException {
    if (Files.notExists(image(disk)) && Files.notExists(plain(disk))) {
      make(disk);
    }
  }

  /** The next {@link #createData} starts afresh. */
  @Override
  public void wipe(Disk disk) throws IOException {
    remove(disk);
  }

  @Override
  public Volume open(Disk disk, String path) throws IOException {
    if (Files.exists(image(disk))) {
      boolean block = disk.form() == Form.BLOCK;
      return new Volume(
          path, block ? Volume.Kind.BLOCK_IMAGE : Volume.Kind.FILESYSTEM_IMAGE, image(disk));
    } else if (Files.exists(plain(disk))) {
      return new Volume(path, Volume.Kind.PLAIN, plain(disk));
    }
    throw new IOException("the volume's data is missing from " + directory(disk));
  }

  @Override
  public void release(Disk disk) {}

  @Override
  public void close() {}

  /** Why a disk cannot be on a loop device. */
  private static Optional<String> obstacle() {
    if (!PrivateMount.arePossible()) {
      return Optional.of("the agent is not root, or is not allowed to mount");
    } else if (!LoopDevice.areAvailable()) {
      return Optional.of("the machine has no loop devices");
    }
    return Optional.empty();
  }

  /** Takes the space now, so that a write inside the volume cannot find the machine's disk full. */
  private static void allocate(Path file, long bytes) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      int descriptor =
          Libc.OPEN.require(
              Libc.text(arena, file.toString()), Libc.O_WRONLY | Libc.O_CREAT, OWNER_ONLY);
      int error = Libc.POSIX_FALLOCATE.call(descriptor, 0, Math.ceilDiv(bytes, PAGE) * PAGE);
      Libc.CLOSE.call(descriptor);
      if (error != 0) {
        throw new IOException("cannot allocate the disk: " + Libc.describe(error));
      }
    }
  }

  private static void format(Path image) throws IOException {
    Path contents = image.resolveSibling("contents");
    Files.createDirectories(contents.resolve(PrivateMount.DATA));
    // A service's PATH often lacks these.
    String program =
        Stream.of("/usr/sbin/mkfs.ext4", "/sbin/mkfs.ext4")
            .filter(path -> Files.isExecutable(Path.of(path)))
            .findFirst()
            .orElse("mkfs.ext4");
    Process mkfs =
        new ProcessBuilder(
                program,
                "-qF",
                "-m0",
                "-Enodiscard,lazy_itable_init=1,lazy_journal_init=1",
                "-d" + contents,
                image.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(mkfs.getInputStream().readAllBytes(), UTF_8);
    if (mkfs.onExit().join().exitValue() != 0) {
      throw new IOException("cannot make a filesystem of that size: " + output.strip());
    }
    SyncedFiles.removeTree(contents);
  }

  private Path directory(Disk disk) {
    return root.resolve(disk.id());
  }

  private Path image(Disk disk) {
    return directory(disk).resolve(IMAGE);
  }

  private Path plain(Disk disk) {
    return directory(disk).resolve(PrivateMount.DATA);
  }
}
