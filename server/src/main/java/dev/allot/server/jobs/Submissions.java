package dev.allot.server.jobs;

import dev.allot.api.format.JobFile;
import dev.allot.api.format.Mapping;
import dev.allot.api.wire.Forecast;
import dev.allot.api.wire.JobAccepted;
import dev.allot.core.Refusal;
import dev.allot.core.job.Admission;
import dev.allot.core.job.Dependency;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.lifecycle.Dependencies;
import dev.allot.core.view.JobView;
import dev.allot.server.access.Caller;
import dev.allot.server.access.JobRights;
import dev.allot.server.access.VolumeRights;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import dev.allot.server.loop.Rehearsals;
import dev.allot.server.storage.Storage;
import dev.allot.server.store.StoredJson;
import dev.allot.server.support.Hashes;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Accepts jobs, once for each idempotency key. */
public final class Submissions {
  private static final String KEY_HEADER = "Idempotency-Key";
  private static final int MAX_KEY_CHARS = 255;

  /** A dry run copies the whole cluster, so it counts as more against the rate limit. */
  private static final int DRY_RUN_REQUESTS = 20;

  private final Loop loop;
  private final Rehearsals rehearsals;
  private final Storage storage;

  public Submissions(Loop loop, Rehearsals rehearsals, Storage storage) {
    this.loop = loop;
    this.rehearsals = rehearsals;
    this.storage = storage;
  }

  public void addTo(Routes routes) {
    routes.add(Audience.USERS, HandlerType.POST, Routes.API + "/jobs", this::submit, "dry_run");
  }

  private void submit(Call call) throws IOException {
    byte[] body = call.body(JobFile.MAX_BYTES);
    Mapping document = JobFile.document(body);
    JobFile job = JobFile.read(document, call.caller().name());
    JobRights.requireSubmit(call.caller(), job.spec());
    try {
      if (call.flag("dry_run", false)) {
        call.reply(forecast(call.caller(), job.spec()));
      } else {
        accept(call, job, body, _ -> call.caller());
      }
    } catch (Refusal refusal) {
      throw ApiError.of(refusal, document);
    }
  }

  private Forecast forecast(Caller caller, JobSpec spec) {
    caller.spend(DRY_RUN_REQUESTS);
    Dependencies.PastJobs past =
        loop.read(
            batch -> {
              check(batch, caller, spec);
              return pastOf(batch, spec);
            });
    return rehearsals.forecast(rehearsal -> rehearsal.submit(spec, past));
  }

  /**
   * {@code request} is what a repeat under the same key must match. {@code submitter} runs on the
   * loop just before the job is admitted, and may still refuse it.
   */
  void accept(Call call, JobFile job, byte[] request, Function<Batch, Caller> submitter) {
    String key = keyOf(call);
    String bodyHash = key == null ? "" : Hashes.sha256(request);
    String launch = StoredJson.write(job.launch());
    Jobs.Receipt receipt =
        call.write(
            loop,
            batch ->
                Optional.ofNullable(key)
                    .flatMap(given -> Jobs.receiptOf(batch.writer(), given))
                    .orElseGet(
                        () -> {
                          Admission admission = admit(batch, submitter.apply(batch), job.spec());
                          long id = admission.job();
                          Jobs.Receipt fresh = new Jobs.Receipt(bodyHash, id, admission.warnings());
                          // A job whose `after` cannot come about has ended already.
                          Optional<JobView> view = batch.scheduler().job(id);
                          Jobs.insert(
                              batch.writer(),
                              id,
                              view.map(JobView::spec).orElse(job.spec()),
                              view.map(JobView::submittedAt).orElse(batch.now()),
                              job.launch(),
                              launch,
                              key,
                              fresh);
                          storage.admitted(batch, id, job);
                          return fresh;
                        }));
    if (!receipt.bodyHash().equals(bodyHash)) {
      throw new ApiError(
          HttpStatus.UNPROCESSABLE_CONTENT,
          KEY_HEADER,
          "this key was used for job " + receipt.job() + ", whose body was different");
    }
    call.replyHeader("Location", Routes.API + "/jobs/" + receipt.job());
    call.reply(
        HttpStatus.CREATED, new JobAccepted(Long.toString(receipt.job()), receipt.warnings()));
  }

  /** Returns the volumes that the job would make. */
  private static List<String> check(Batch batch, Caller caller, JobSpec spec) {
    JobRights.requireRoom(caller, spec, batch.scheduler());
    return new VolumeRights(batch, caller).requireMounts(spec);
  }

  private static Admission admit(Batch batch, Caller caller, JobSpec spec) {
    List<String> newVolumes = check(batch, caller, spec);
    try {
      Admission admission = batch.scheduler().submit(batch.now(), spec, pastOf(batch, spec));
      newVolumes.forEach(new VolumeRights(batch, caller)::recordAsMaker);
      return admission;
    } catch (Refusal refusal) {
      batch.journal().appendRejection(batch.now(), spec, refusal.getMessage());
      throw refusal;
    }
  }

  /** How the jobs that it is to follow ended, if they have. */
  private static Dependencies.PastJobs pastOf(Batch batch, JobSpec spec) {
    Map<Long, JobState> ended = new HashMap<>();
    for (Dependency earlier : spec.after()) {
      batch
          .writer()
          .forEach(
              "SELECT state FROM jobs WHERE id = ? AND ended_at IS NOT NULL",
              row -> ended.put(earlier.job(), row.choice("state", JobState.class)),
              earlier.job());
    }
    return ended::get;
  }

  /** Each user has keys of their own, so nobody can take or probe another's. */
  private static @Nullable String keyOf(Call call) {
    String key = call.header(KEY_HEADER);
    if (key != null && (key.isBlank() || key.length() > MAX_KEY_CHARS)) {
      throw new ApiError(
          HttpStatus.BAD_REQUEST,
          KEY_HEADER,
          "must have from 1 to " + MAX_KEY_CHARS + " characters");
    }
    return key == null ? null : call.caller().name() + " " + key;
  }
}
