package dev.allot.core.storage;

import dev.allot.core.Refusal;
import dev.allot.core.cluster.Cluster;
import dev.allot.core.cluster.Job;
import dev.allot.core.cluster.Limit;
import dev.allot.core.cluster.Queue;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import dev.allot.core.text.Suggestions;
import dev.allot.core.text.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the changes to volumes, and the uses of them, that could lose data or cross a queue's
 * bounds.
 */
public final class VolumeRules {
  public static final int MOST_PER_JOB = 10_000;
  private static final List<String> FIELD = List.of("volumes");

  private final Cluster cluster;

  public VolumeRules(Cluster cluster) {
    this.cluster = cluster;
  }

  public Volume checkNew(String name, Queue queue, long bytes) {
    if (cluster.volumes().find(name) != null) {
      throw new Refusal(
          Refusal.Kind.CONFLICT, List.of("name"), "there is already a volume '" + name + "'");
    }
    checkLimits(queue, bytes, List.of("size"));
    return Volume.wanted(name, queue.path(), bytes);
  }

  public Volume checkUpdate(String name, @Nullable String node, Volume.State state, String note) {
    Volume volume = existing(name, List.of("name"));
    if (state == Volume.State.DESTROYING) {
      checkUnused(name);
    }
    return new Volume(name, volume.queue(), volume.bytes(), node, state, note);
  }

  public void checkUnused(String name) {
    existing(name, List.of("name"));
    List<Job> users = cluster.volumes().usersOf(name);
    if (!users.isEmpty()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          List.of("name"),
          "volume '%s' is used by %s, such as job %d; wait for them or cancel them"
              .formatted(name, Words.count(users.size(), "unfinished job"), users.getFirst().id()));
    }
  }

  /** Returns the volumes that must be made for the job. */
  public List<Volume> checkUses(Job job) {
    List<VolumeUse> uses = job.spec().volumes();
    if (uses.isEmpty()) {
      return List.of();
    } else if (job.spec().tier() == Tier.REVOCABLE) {
      throw new Refusal(Refusal.Kind.CONFLICT, FIELD, "a revocable job cannot have volumes");
    }
    long count = uses.stream().mapToLong(use -> use.differsByTask() ? job.spec().count() : 1).sum();
    if (count > MOST_PER_JOB) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          FIELD,
          "a job may have at most %d volumes, not %d".formatted(MOST_PER_JOB, count));
    }
    Map<String, Volume> missing = new LinkedHashMap<>();
    for (VolumeUse use : uses) {
      for (String name : use.names(job.spec().count())) {
        if (use.bytes() > 0 && cluster.volumes().find(name) == null) {
          missing.putIfAbsent(name, Volume.wanted(name, job.queue().path(), use.bytes()));
        } else if (!missing.containsKey(name)) {
          checkUsable(existing(name, FIELD), job);
        }
      }
    }
    IntStream.range(0, uses.stream().anyMatch(VolumeUse::differsByTask) ? job.spec().count() : 1)
        .forEach(task -> checkTogether(job, task));
    checkLimits(job.queue(), missing.values().stream().mapToLong(Volume::bytes).sum(), FIELD);
    return List.copyOf(missing.values());
  }

  private static void checkUsable(Volume volume, Job job) {
    if (!volume.queue().equals(job.queue().path())) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          FIELD,
          "volume '%s' belongs to queue '%s', and other queues cannot mount it"
              .formatted(volume.name(), volume.queue()));
    } else if (volume.state() == Volume.State.DESTROYING) {
      throw new Refusal(
          Refusal.Kind.CONFLICT, FIELD, "volume '" + volume.name() + "' is being destroyed");
    }
  }

  private void checkTogether(Job job, int task) {
    List<Volume> placed =
        cluster.volumes().of(job, task).stream().filter(volume -> volume.node() != null).toList();
    for (Volume volume : placed) {
      Volume first = placed.getFirst();
      if (!Objects.equals(volume.node(), first.node())) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            FIELD,
            "a task runs where its volumes are, but '%s' is on %s and '%s' on %s"
                .formatted(first.name(), first.node(), volume.name(), volume.node()));
      }
    }
  }

  private static void checkLimits(Queue queue, long bytes, List<String> field) {
    for (Limit limit : queue.limitsInForce()) {
      if (limit.countsVolumes() && bytes > Math.max(0, limit.headroomNow())) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            field,
            "queue '%s' is limited to %s disk and has %s, which leaves no room for %s"
                .formatted(
                    limit.queue(),
                    disk(limit.stated()),
                    disk(limit.stated() - limit.headroomNow()),
                    disk(bytes)));
      }
    }
  }

  private Volume existing(String name, List<String> field) {
    Volume volume = cluster.volumes().find(name);
    if (volume == null) {
      List<String> names = cluster.volumes().all().stream().map(Volume::name).toList();
      throw new Refusal(
          Refusal.Kind.INVALID,
          field,
          "there is no volume '" + name + "'" + Suggestions.ifNear(name, names));
    }
    return volume;
  }

  private static String disk(long bytes) {
    return Units.format(Resources.DISK, bytes);
  }
}
