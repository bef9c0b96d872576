package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file as a block device. The kernel detaches it when it is neither open nor mounted, so no crash
 * can leave one behind.
 */
public record LoopDevice(Path path, int descriptor) implements AutoCloseable {
  private static final String CONTROL = "/dev/loop-control";
  private static final int O_RDWR = 2;
  private static final int EBUSY = 16;
  private static final int GET_FREE = 0x4C82;
  private static final int CONFIGURE = 0x4C0A;
  private static final int GET_STATUS = 0x4C05;
  private static final int CONFIG_BYTES = 304;
  private static final int CONFIG_FLAGS_OFFSET = 60;
  private static final int AUTOCLEAR = 4;

  public static boolean areAvailable() {
    try (Arena arena = Arena.ofConfined()) {
      int control = Libc.OPEN.call(Libc.text(arena, CONTROL), O_RDWR);
      if (control < 0) {
        return false;
      }
      int free = Libc.IOCTL.call(control, GET_FREE);
      Libc.CLOSE.call(control);
      return free >= 0 && new File("/dev/loop" + free).canWrite();
    }
  }

  /** Opens the image's device, or gives it one. Two at once would corrupt its filesystem. */
  public static LoopDevice of(Path image) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      LoopDevice present = find(image, arena);
      return present != null ? present : attach(image, arena);
    }
  }

  @Override
  public void close() {
    Libc.CLOSE.call(descriptor);
  }

  private static @Nullable LoopDevice find(Path image, Arena arena) throws IOException {
    long device = (long) Files.getAttribute(image, "unix:dev");
    long inode = (long) Files.getAttribute(image, "unix:ino");
    String tail = image.subpath(image.getNameCount() - 2, image.getNameCount()).toString();
    MemorySegment status = arena.allocate(CONFIG_BYTES, 8);
    for (String name : Objects.requireNonNullElse(new File("/sys/block").list(), new String[0])) {
      // The name only narrows the search, so that other people's devices are not opened.
      String backing = KernelFile.read("/sys/block/" + name + "/loop/backing_file");
      if (!backing.strip().endsWith(tail)) {
        continue;
      }
      int descriptor = Libc.OPEN.call(Libc.text(arena, "/dev/" + name), 0);
      if (descriptor >= 0) {
        if (Libc.IOCTL.call(descriptor, GET_STATUS, status.address()) == 0
            && status.getAtIndex(JAVA_LONG, 0) == device
            && status.getAtIndex(JAVA_LONG, 1) == inode) {
          return new LoopDevice(Path.of("/dev", name), descriptor);
        }
        Libc.CLOSE.call(descriptor);
      }
    }
    return null;
  }

  private static LoopDevice attach(Path image, Arena arena) throws IOException {
    int file = Libc.OPEN.require(Libc.text(arena, image.toString()), O_RDWR);
    int control = Libc.OPEN.call(Libc.text(arena, CONTROL), O_RDWR);
    try {
      MemorySegment config = arena.allocate(CONFIG_BYTES, 8);
      config.set(JAVA_INT, 0, file);
      config.set(JAVA_INT, CONFIG_FLAGS_OFFSET, AUTOCLEAR);
      while (true) {
        String path = "/dev/loop" + Libc.IOCTL.require(control, GET_FREE);
        int descriptor = Libc.OPEN.require(Libc.text(arena, path), O_RDWR);
        int error = -Libc.IOCTL.call(descriptor, CONFIGURE, config.address());
        if (error == 0) {
          return new LoopDevice(Path.of(path), descriptor);
        }
        Libc.CLOSE.call(descriptor);
        // Busy means that another process took it first.
        if (error != EBUSY) {
          throw new IOException(path + ": " + Libc.describe(error));
        }
      }
    } finally {
      Libc.CLOSE.call(control);
      Libc.CLOSE.call(file);
    }
  }
}
