package dev.allot.server.jobs;

import dev.allot.api.format.Document;
import dev.allot.api.format.Mapping;
import dev.allot.api.wire.JobStatus;
import dev.allot.core.Refusal;
import dev.allot.core.quota.QueueAccess;
import dev.allot.server.access.Caller;
import dev.allot.server.access.JobRights;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds and releases jobs, and changes their priority. Only a queue's administrators can undo a
 * hold or a lowering by one of them.
 */
public final class AmendmentRoutes {
  private static final int MAX_BODY_BYTES = 4096;

  /** A job as the loop finds it, with what administrators have imposed on it. */
  private record Subject(
      long id, String queue, int priority, boolean holdImposed, @Nullable Integer ceiling) {}

  private final Loop loop;
  private final Jobs jobs;

  public AmendmentRoutes(Loop loop, Jobs jobs) {
    this.loop = loop;
    this.jobs = jobs;
  }

  public void addTo(Routes routes) {
    routes.add(
        Audience.USERS, HandlerType.POST, JobRoutes.JOB + "/hold", call -> setHold(call, true));
    routes.add(
        Audience.USERS, HandlerType.POST, JobRoutes.JOB + "/release", call -> setHold(call, false));
    routes.add(Audience.USERS, HandlerType.POST, JobRoutes.JOB + "/priority", this::setPriority);
  }

  private void setHold(Call call, boolean hold) {
    amend(
        call,
        hold ? "hold" : "release",
        (batch, job) -> {
          boolean administers = call.caller().may(QueueAccess.Right.ADMINISTER, job.queue());
          if (!hold && job.holdImposed() && !administers) {
            throw imposed(
                job, "put job %d on hold, and only one can release it".formatted(job.id()));
          }
          batch.scheduler().setHold(batch.now(), job.id(), hold);
          if (administers) {
            batch.writer().execute("UPDATE jobs SET hold_imposed = ? WHERE id = ?", hold, job.id());
          }
        });
  }

  private void setPriority(Call call) throws IOException {
    int priority =
        Document.read(call.body(MAX_BODY_BYTES), MAX_BODY_BYTES)
            .allowOnly(List.of("priority"))
            .require("priority")
            .integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
    Caller caller = call.caller();
    amend(
        call,
        "change the priority of",
        (batch, job) -> {
          boolean administers = caller.may(QueueAccess.Right.ADMINISTER, job.queue());
          if (priority > Math.max(0, job.priority())) {
            caller.require(QueueAccess.Right.PRIORITY, job.queue());
          }
          if (job.ceiling() != null && priority > job.ceiling() && !administers) {
            throw imposed(
                job,
                "lowered job %d to priority %d, and only one can raise it above that"
                    .formatted(job.id(), job.ceiling()));
          }
          batch.scheduler().setPriority(batch.now(), job.id(), priority);
          if (administers && priority != job.priority()) {
            batch
                .writer()
                .execute(
                    "UPDATE jobs SET priority_ceiling = ? WHERE id = ?",
                    priority < job.priority() ? priority : null,
                    job.id());
          }
        });
  }

  private void amend(Call call, String deed, BiConsumer<Batch, Subject> change) {
    JobStatus job = jobs.require(call);
    JobRights.requireOversight(call.caller(), job, deed);
    try {
      call.write(
          loop,
          batch -> {
            change.accept(batch, subjectOf(batch, call));
            return true;
          });
    } catch (Refusal refusal) {
      throw ApiError.of(refusal, Mapping.empty());
    }
    call.reply(jobs.require(call));
  }

  private static Subject subjectOf(Batch batch, Call call) {
    return batch
        .writer()
        .find(
            "SELECT queue, priority, hold_imposed, priority_ceiling FROM jobs WHERE id = ?",
            row ->
                new Subject(
                    call.id(),
                    row.text("queue"),
                    row.integer("priority"),
                    row.flag("hold_imposed"),
                    row.integerOrNull("priority_ceiling")),
            call.id())
        .orElseThrow(call::noSuchJob);
  }

  private static ApiError imposed(Subject job, String what) {
    return new ApiError(
        HttpStatus.FORBIDDEN, "an administrator of queue '" + job.queue() + "' " + what);
  }
}
