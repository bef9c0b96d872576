package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.linux.Account;
import dev.allot.agent.linux.LoopDevice;
import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.linux.Spawner;
import dev.allot.core.job.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Puts volumes into tasks' directories. Each appears as a link, which no recursive removal follows.
 * Where the node can mount, the link leads to a private mount, and so to another volume for each of
 * the tasks that share a directory.
 */
final class Volumes {
  private final VolumeLinks links;
  private final Map<AttemptId, List<LoopDevice>> devices = new HashMap<>();

  Volumes(DataDirectory data) {
    links = new VolumeLinks(data.root().resolve("links"));
  }

  /** Returns what the task must mount. {@link #detach} must follow, also after a failure. */
  List<PrivateMount> attach(Request.Start start, String directory) throws Spawner.Failure {
    List<PrivateMount> mounts = new ArrayList<>();
    if (start.terms().volumes().isEmpty()) {
      return mounts;
    }
    Account account = start.terms().account();
    if (account != null && start.container() != null) {
      // Podman without root joins a namespace that all the account's containers share.
      throw new Spawner.Failure(
          Spawner.Failure.CANNOT_RUN,
          "cannot attach a volume: a container can have one only under the agent's own account");
    }
    Map<Path, Path> targets = new LinkedHashMap<>();
    try {
      for (Volume volume : start.terms().volumes()) {
        Path link = Path.of(directory).toRealPath().resolve(volume.path()).normalize();
        if (PrivateMount.arePossible()) {
          PrivateMount.makeRoot();
          mounts.add(mount(start.attempt(), volume, link));
          targets.put(link, mounts.getLast().path());
        } else if (volume.kind() == Volume.Kind.PLAIN && account == null) {
          targets.put(link, volume.source());
        } else {
          throw new IOException(volume.path() + " needs an agent that is allowed to mount");
        }
      }
      links.make(start.attempt(), account, targets);
      return mounts;
    } catch (IOException e) {
      throw new Spawner.Failure(
          Spawner.Failure.CANNOT_RUN, "cannot attach a volume: " + VolumeLinks.describe(e));
    }
  }

  void detach(AttemptId attempt) {
    devices.getOrDefault(attempt, List.of()).forEach(LoopDevice::close);
    devices.remove(attempt);
    links.remove(attempt);
  }

  private PrivateMount mount(AttemptId attempt, Volume volume, Path link) throws IOException {
    String name = UUID.nameUUIDFromBytes(link.toString().getBytes(UTF_8)).toString();
    Path source = volume.source();
    if (volume.kind() != Volume.Kind.PLAIN) {
      LoopDevice device = LoopDevice.of(source);
      devices.computeIfAbsent(attempt, _ -> new ArrayList<>()).add(device);
      source = device.path();
    }
    PrivateMount.Kind kind;
    if (volume.kind() == Volume.Kind.FILESYSTEM_IMAGE) {
      kind = PrivateMount.Kind.EXT4;
    } else if (Files.isDirectory(source)) {
      kind = PrivateMount.Kind.DIRECTORY;
    } else {
      kind = Files.isRegularFile(source) ? PrivateMount.Kind.FILE : PrivateMount.Kind.DEVICE;
    }
    return new PrivateMount(name, kind, source, (long) Files.getAttribute(source, "unix:rdev"));
  }
}
