package dev.allot.server.jobs;

import dev.allot.api.format.JobFile;
import dev.allot.api.format.Mapping;
import dev.allot.api.wire.JobAccepted;
import dev.allot.core.Refusal;
import dev.allot.core.job.Admission;
import dev.allot.core.job.JobSpec;
import dev.allot.server.http.ApiError;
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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Accepts jobs, once for each idempotency key. */
public final class Submissions {
  private static final String KEY_HEADER = "Idempotency-Key";
  private static final int MAX_KEY_CHARS = 255;

  private final Loop loop;
  private final Rehearsals rehearsals;
  private final Storage storage;

  /** Every token acts for the account that runs the server. */
  private final String user = System.getProperty("user.name");

  public Submissions(Loop loop, Rehearsals rehearsals, Storage storage) {
    this.loop = loop;
    this.rehearsals = rehearsals;
    this.storage = storage;
  }

  public void addTo(Routes routes) {
    routes.add(HandlerType.POST, Routes.API + "/jobs", this::submit, "dry_run");
  }

  private void submit(Call call) throws IOException {
    byte[] body = call.body(JobFile.MAX_BYTES);
    Mapping document = JobFile.document(body);
    JobFile job = JobFile.read(document, user);
    try {
      if (call.flag("dry_run", false)) {
        call.reply(rehearsals.forecast(rehearsal -> rehearsal.submit(job.spec())));
      } else {
        accept(call, job, body);
      }
    } catch (Refusal refusal) {
      throw ApiError.of(refusal, document);
    }
  }

  private void accept(Call call, JobFile job, byte[] body) {
    String key = keyOf(call);
    String bodyHash = key == null ? "" : Hashes.sha256(body);
    String launch = StoredJson.write(job.launch());
    Jobs.Receipt receipt =
        loop.write(
            batch ->
                Optional.ofNullable(key)
                    .flatMap(given -> Jobs.receiptOf(batch.writer(), given))
                    .orElseGet(
                        () -> {
                          Admission admission = admit(batch, job.spec());
                          Jobs.Receipt fresh =
                              new Jobs.Receipt(bodyHash, admission.job(), admission.warnings());
                          Jobs.insert(
                              batch.writer(),
                              batch.scheduler().job(admission.job()).orElseThrow(),
                              job.launch().command(),
                              launch,
                              key,
                              fresh);
                          storage.admitted(batch, admission.job(), job);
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

  private static Admission admit(Batch batch, JobSpec spec) {
    try {
      return batch.scheduler().submit(batch.now(), spec);
    } catch (Refusal refusal) {
      batch.journal().appendRejection(batch.now(), spec, refusal.getMessage());
      throw refusal;
    }
  }

  private static @Nullable String keyOf(Call call) {
    String key = call.header(KEY_HEADER);
    if (key != null && (key.isBlank() || key.length() > MAX_KEY_CHARS)) {
      throw new ApiError(
          HttpStatus.BAD_REQUEST,
          KEY_HEADER,
          "must have from 1 to " + MAX_KEY_CHARS + " characters");
    }
    return key;
  }
}
