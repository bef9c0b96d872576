package dev.allot.server.storage;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.format.JobVolume;
import dev.allot.core.job.AttemptId;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Writer;
import java.util.List;
import java.util.stream.Stream;

/** Where the tasks of unfinished jobs find their volumes. */
public final class Mounts {
  private Mounts() {}

  /** For an attempt of a job that has volumes. */
  public static List<ToAgent.Mount> of(Writer writer, AttemptId attempt) {
    JobVolume[] volumes =
        writer
            .find(
                "SELECT volumes FROM launches WHERE job = ?",
                row -> row.json("volumes", JobVolume[].class),
                attempt.job())
            .orElseThrow();
    return Stream.of(volumes).map(volume -> mount(writer, volume, attempt.task())).toList();
  }

  static void store(Writer writer, long job, List<JobVolume> volumes) {
    if (!volumes.isEmpty()) {
      writer.execute(
          "UPDATE launches SET volumes = ? WHERE job = ?", StoredJson.write(volumes), job);
    }
  }

  private static ToAgent.Mount mount(Writer writer, JobVolume volume, int task) {
    StoredVolume stored =
        writer
            .find(
                "SELECT body FROM volumes WHERE name = ?",
                row -> row.json("body", StoredVolume.class),
                volume.use().nameFor(task))
            .orElseThrow();
    StoredVolume.Site site = requireNonNull(stored.site());
    return new ToAgent.Mount(site.pool().provider(), site.disk(), volume.pathFor(task));
  }
}
