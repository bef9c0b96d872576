package dev.allot.agent.linux;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that one task alone sees, in a mount namespace that ends with its last process.
 *
 * @param name of its directory in {@link #ROOT}
 * @param device the number of a {@code DEVICE}
 */
public record PrivateMount(String name, Kind kind, Path source, long device) {
  /** Empty on the machine itself. */
  public static final Path ROOT = Path.of("/run/allot-volumes");

  /** What a task is given of a filesystem, which keeps its root out of the task's hands. */
  public static final String DATA = "data";

  private static final int CAP_SYS_ADMIN = 21;
  private static final int NOSUID = 2;
  private static final int NODEV = 4;
  private static final int BIND = 0x1000;
  private static final int RECURSIVE_SLAVE = 0x4000 | 0x80000;
  private static final int REGULAR_FILE = 0x8000;
  private static final int BLOCK_DEVICE = 0x6000;
  private static final int PASSABLE = 0b111_101_101;
  private static final int OPEN_DIRECTORY = 0b111_111_111;
  private static final int OPEN_FILE = 0b110_110_110;

  public enum Kind {
    DIRECTORY,
    FILE,
    DEVICE,
    /** A device with an ext4 filesystem that has the directory {@link #DATA}. */
    EXT4
  }

  public static boolean arePossible() {
    List<String> status = KernelFile.words(KernelFile.read("/proc/self/status"));
    long capabilities = Long.parseUnsignedLong(status.get(status.indexOf("CapEff:") + 1), 16);
    return Account.isRoot() && (capabilities >>> CAP_SYS_ADMIN & 1) != 0;
  }

  /** Private, so that nothing is within reach if a task's own mount on it fails. */
  public static void makeRoot() throws IOException {
    Files.createDirectories(
        ROOT, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Where the task finds it. */
  public Path path() {
    return ROOT.resolve(name).resolve(DATA);
  }

  /** For example {@code 7:0}. */
  public String deviceNumbers() {
    return (device >> 8 & 0xfff) + ":" + ((device & 0xff) | (device >> 12 & 0xfff00));
  }

  static void addAll(
      List<PrivateMount> mounts, @Nullable Account account, Prelude prelude, Arena arena) {
    if (mounts.isEmpty()) {
      return;
    }
    prelude.ownMounts();
    prelude.call(Libc.MOUNT, 0, Libc.text(arena, "/"), 0, RECURSIVE_SLAVE, 0);
    long tmpfs = Libc.text(arena, "tmpfs");
    long root = Libc.text(arena, ROOT.toString());
    prelude.call(Libc.MOUNT, tmpfs, root, tmpfs, NOSUID, Libc.text(arena, "mode=755,size=64k"));
    mounts.forEach(mount -> mount.add(account, prelude, arena));
    prelude.check("mount its volumes");
  }

  private void add(@Nullable Account account, Prelude prelude, Arena arena) {
    long from = Libc.text(arena, source.toString());
    long directory = Libc.text(arena, ROOT.resolve(name).toString());
    long data = Libc.text(arena, path().toString());
    prelude.call(Libc.MKDIR, directory, PASSABLE);
    switch (kind) {
      case EXT4 ->
          prelude.call(Libc.MOUNT, from, directory, Libc.text(arena, "ext4"), NOSUID | NODEV, 0);
      case DEVICE -> prelude.call(Libc.MKNOD, data, BLOCK_DEVICE, device);
      case DIRECTORY -> prelude.call(Libc.MKDIR, data, 0);
      case FILE -> prelude.call(Libc.MKNOD, data, REGULAR_FILE, 0);
    }
    if (kind == Kind.DIRECTORY || kind == Kind.FILE) {
      prelude.call(Libc.MOUNT, from, data, 0, BIND, 0);
    }
    prelude.call(Libc.CHMOD, directory, PASSABLE);
    // Open to all, since the queue's other users may have it too and nobody else can get here.
    prelude.call(
        Libc.CHMOD, data, kind == Kind.DEVICE || kind == Kind.FILE ? OPEN_FILE : OPEN_DIRECTORY);
    if (account != null) {
      prelude.call(Libc.CHOWN, data, account.uid(), account.gid());
    }
  }
}
