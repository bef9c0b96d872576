package dev.allot.agent.storage;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ProviderState.Disk;
import dev.allot.api.agent.ProviderState.Form;
import dev.allot.api.agent.ProviderState.Pool;
import dev.allot.api.format.Texts;
import dev.allot.api.wire.Json;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each operation requires of a disk, and what it makes of it. */
record Conversions(Backend backend, Checkpoint before, List<Pool> pools) {
  private static final Pattern DISK_ID = Pattern.compile("[A-Za-z0-9-]{1,64}");

  /** Returns the disk as it is afterwards, or null if there is none. */
  @Nullable Disk apply(Operation operation) throws IOException {
    Disk disk = before.disks().get(operation.disk());
    return switch (operation.type()) {
      case RESERVE -> reserve(operation, disk);
      case CREATE_VOLUME -> make(existing(disk), Form.FILESYSTEM);
      case CREATE_BLOCK -> make(existing(disk), Form.BLOCK);
      case CREATE -> createData(existing(disk));
      case DESTROY -> disk == null ? null : wipe(disk);
      case DESTROY_VOLUME -> disk == null ? null : remove(disk, Form.FILESYSTEM);
      case DESTROY_BLOCK -> disk == null ? null : remove(disk, Form.BLOCK);
      case UNRESERVE -> {
        if (disk != null) {
          requireForm(disk, Form.RESERVED);
        }
        yield null;
      }
    };
  }

  private Disk reserve(Operation asked, @Nullable Disk known) throws IOException {
    Disk disk =
        new Disk(asked.disk(), asked.profile(), asked.queue(), asked.bytes(), Form.RESERVED, false);
    if (known != null) {
      require(as(known, Form.RESERVED, false).equals(disk), "another disk has that id");
      return known;
    }
    require(DISK_ID.matcher(disk.id()).matches(), "a disk's id is up to 64 letters, digits or '-'");
    require(disk.bytes() > 0, "a disk's size must be above 0");
    long free = poolOf(disk).free();
    require(
        disk.bytes() <= free,
        "the pool %s has only %s free"
            .formatted(disk.profile(), Units.format(Resources.DISK, free)));
    return disk;
  }

  private Disk make(Disk disk, Form form) throws IOException {
    if (disk.form() == form) {
      return disk;
    }
    requireForm(disk, Form.RESERVED);
    require(
        poolOf(disk).forms().contains(form),
        "the profile %s has no %s volumes".formatted(disk.profile(), Json.name(form)));
    Disk made = as(disk, form, false);
    backend.make(made);
    return made;
  }

  private Disk createData(Disk disk) throws IOException {
    require(disk.form() != Form.RESERVED, "the disk is only reserved");
    if (!disk.persistent()) {
      backend.createData(disk);
    }
    return as(disk, disk.form(), true);
  }

  private Disk wipe(Disk disk) throws IOException {
    if (disk.persistent()) {
      require(!before.isInUse(disk.id()), "a task is using the disk");
      backend.wipe(disk);
    }
    return as(disk, disk.form(), false);
  }

  private Disk remove(Disk disk, Form form) throws IOException {
    if (disk.form() != Form.RESERVED) {
      requireForm(disk, form);
      require(!disk.persistent(), "the disk holds data, which must be destroyed first");
      backend.remove(disk);
    }
    return as(disk, Form.RESERVED, false);
  }

  private Pool poolOf(Disk disk) throws IOException {
    return pools.stream()
        .filter(pool -> pool.profile().equals(disk.profile()))
        .findAny()
        .orElseThrow(() -> new IOException("there is no profile " + Texts.quote(disk.profile())));
  }

  private static Disk existing(@Nullable Disk disk) throws IOException {
    if (disk == null) {
      throw new IOException("no space is reserved for the disk");
    }
    return disk;
  }

  private static void requireForm(Disk disk, Form form) throws IOException {
    require(
        disk.form() == form,
        "the disk's form is %s, not %s".formatted(Json.name(disk.form()), Json.name(form)));
  }

  private static void require(boolean condition, String otherwise) throws IOException {
    if (!condition) {
      throw new IOException(otherwise);
    }
  }

  private static Disk as(Disk disk, Form form, boolean persistent) {
    return new Disk(disk.id(), disk.profile(), disk.queue(), disk.bytes(), form, persistent);
  }
}
