package dev.allot.server.access;

import dev.allot.core.job.JobSpec;
import dev.allot.core.quota.QueueAccess;
import dev.allot.core.storage.Volume;
import dev.allot.core.storage.VolumeRules;
import dev.allot.server.http.ApiError;
import dev.allot.server.loop.Batch;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.stream.IntStream;

/** A volume is its maker's, and its queue's administrators'. For use on the loop. */
public record VolumeRights(Batch batch, Caller caller) {
  /** Passes if there is no such volume. {@code deed} is such as "mount". */
  public void require(String name, String field, String deed) {
    Volume volume = batch.scheduler().volume(name).orElse(null);
    if (volume == null || caller.may(QueueAccess.Right.ADMINISTER, volume.queue())) {
      return;
    }
    String owner =
        batch
            .writer()
            .find(
                "SELECT owner FROM volume_owners WHERE volume = ?", row -> row.text("owner"), name)
            .orElse("its maker");
    if (!owner.equals(caller.name())) {
      throw new ApiError(
          HttpStatus.FORBIDDEN,
          field,
          "only %s and the administrators of queue '%s' may %s volume '%s'"
              .formatted(owner, volume.queue(), deed, name));
    }
  }

  /** Returns the names of the volumes that the job would make. */
  public List<String> requireMounts(JobSpec spec) {
    List<String> names =
        spec.volumes().stream()
            .flatMap(
                use ->
                    IntStream.range(0, use.differsByTask() ? spec.count() : 1)
                        .mapToObj(use::nameFor))
            // The scheduler refuses a job with more.
            .limit(VolumeRules.MOST_PER_JOB)
            .toList();
    names.forEach(name -> require(name, "volumes", "mount"));
    return names.stream().filter(name -> batch.scheduler().volume(name).isEmpty()).toList();
  }

  public void recordAsMaker(String name) {
    batch
        .writer()
        .execute(
            "INSERT INTO volume_owners (volume, owner) VALUES (?, ?) ON CONFLICT (volume) DO UPDATE"
                + " SET owner = excluded.owner",
            name,
            caller.name());
  }
}
