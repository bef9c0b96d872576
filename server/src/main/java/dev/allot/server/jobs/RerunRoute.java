package dev.allot.server.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.allot.api.agent.Launch;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.JobVolume;
import dev.allot.api.format.Mapping;
import dev.allot.api.wire.JobStatus;
import dev.allot.core.Refusal;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Sequel;
import dev.allot.core.job.TaskRange;
import dev.allot.server.access.Caller;
import dev.allot.server.access.JobRights;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import dev.allot.server.store.StoredJson;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.util.BitSet;
import java.util.List;

/** Submits a finished job again, in its owner's name, for the tasks that did not succeed. */
public final class RerunRoute {
  private final Store store;
  private final Jobs jobs;
  private final Submissions submissions;

  public RerunRoute(Store store, Jobs jobs, Submissions submissions) {
    this.store = store;
    this.jobs = jobs;
    this.submissions = submissions;
  }

  public void addTo(Routes routes) {
    routes.add(Audience.USERS, HandlerType.POST, JobRoutes.JOB + "/rerun", this::rerun);
  }

  private void rerun(Call call) {
    long id = call.id();
    JobStatus job = jobs.require(call);
    JobRights.requireOversight(call.caller(), job, "rerun");
    if (!job.finished()) {
      throw conflict(job, "has not ended; wait for it, or cancel it");
    } else if (job.state() == JobState.SUCCEEDED) {
      throw conflict(job, "succeeded, so there is nothing to rerun");
    }
    JobFile old =
        new Select("* FROM launches")
            .where("job = ?", id)
            .first(store, RerunRoute::fileOf)
            .orElseThrow(() -> conflict(job, "was interactive, or is past its retention"));
    JobFile again = new JobFile(remainder(id, job, old.spec()), old.launch(), old.volumes());
    Caller owner = call.caller().actingFor(job.user());
    JobRights.requireSubmit(owner, again.spec());
    try {
      submissions.accept(
          call,
          again,
          ("rerun " + id).getBytes(UTF_8),
          batch -> {
            // Pruning takes the launch first, so while that is there no attempt was missing.
            if (batch
                .writer()
                .find("SELECT job FROM launches WHERE job = ?", _ -> true, id)
                .isEmpty()) {
              throw call.noSuchJob();
            }
            return owner;
          });
    } catch (Refusal refusal) {
      throw ApiError.of(refusal, Mapping.empty());
    }
  }

  private JobSpec remainder(long id, JobStatus job, JobSpec spec) {
    // A job that started has met its dependencies, whose ends may be forgotten by now.
    JobSpec.Builder again =
        spec.toBuilder().hold(false).after(job.startedAt() == null ? spec.after() : List.of());
    if (spec.gang() || spec.kind() == JobKind.SERVICE) {
      return again.build();
    }
    BitSet tasks = new BitSet();
    if (spec.only().isEmpty()) {
      tasks.set(0, spec.count());
    }
    spec.only().forEach(range -> tasks.set(range.from(), range.to()));
    tasks.andNot(succeeded(id));
    if (tasks.isEmpty()) {
      throw conflict(job, "has no task that did not succeed");
    }
    return again
        .only(tasks.cardinality() == spec.count() ? List.of() : TaskRange.of(tasks))
        .build();
  }

  private BitSet succeeded(long job) {
    return new Select("task FROM attempts")
        .where("job = ? AND sequel = ?", job, Sequel.SUCCEEDED)
        .scan(
            store,
            row -> {
              BitSet tasks = new BitSet();
              while (row.advance()) {
                tasks.set(row.integer("task"));
              }
              return tasks;
            });
  }

  private static JobFile fileOf(Row row) {
    // Whoever followed the first job's output is gone, so no task may wait for a reader.
    ObjectNode launch = row.json("body", ObjectNode.class).put("attached", false);
    return new JobFile(
        row.json("spec", JobSpec.class),
        StoredJson.MAPPER.convertValue(launch, Launch.class),
        row.textOrNull("volumes") == null
            ? List.of()
            : List.of(row.json("volumes", JobVolume[].class)));
  }

  private static ApiError conflict(JobStatus job, String why) {
    return new ApiError(HttpStatus.CONFLICT, "job " + job.id() + " " + why);
  }
}
