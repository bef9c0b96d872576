package dev.allot.server.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.wire.AttemptPage;
import dev.allot.api.wire.AttemptStatus;
import dev.allot.api.wire.JobPage;
import dev.allot.api.wire.JobStatus;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import dev.allot.server.access.Caller;
import dev.allot.server.access.JobRights;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Follower;
import dev.allot.server.http.Followers;
import dev.allot.server.http.Page;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Loop;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Shows, follows and cancels jobs. */
public final class JobRoutes {
  /** The path of one job, below which other parts add theirs. */
  public static final String JOB = Routes.API + "/jobs/{id}";

  private static final Pattern ATTEMPT_CURSOR = Pattern.compile("[0-9]{1,9}\\.[0-9]{1,9}");

  /** Merges the changes of a job of many quick tasks. */
  private static final Duration WATCH_PAUSE = Duration.ofMillis(20);

  private final Loop loop;
  private final Jobs jobs;
  private final Attempts attempts;
  private final Attempts.LiveUsage live;
  private final Followers followers;

  public JobRoutes(
      Loop loop, Jobs jobs, Attempts attempts, Attempts.LiveUsage live, Followers followers) {
    this.loop = loop;
    this.jobs = jobs;
    this.attempts = attempts;
    this.live = live;
    this.followers = followers;
  }

  public void addTo(Routes routes) {
    routes.get(
        Audience.USERS,
        Routes.API + "/jobs",
        this::list,
        "state",
        "queue",
        "user",
        "search",
        "limit",
        "cursor");
    routes.get(
        Audience.USERS,
        JOB,
        call -> call.reply(JobRights.shownTo(call.caller(), jobs.require(call))));
    routes.add(Audience.USERS, HandlerType.DELETE, JOB, this::cancel);
    routes.get(Audience.USERS, JOB + "/watch", this::watch);
    routes.get(
        Audience.USERS,
        JOB + "/attempts",
        this::listAttempts,
        "task",
        "outcome",
        "limit",
        "cursor");
  }

  private void list(Call call) {
    Caller caller = call.caller();
    Jobs.Filter filter =
        new Jobs.Filter(
            call.choices("state", JobState.class),
            call.text("queue"),
            call.text("user"),
            call.text("search"),
            call.number("cursor"),
            caller.isAdmin() ? null : caller.name());
    Page<JobStatus> page = jobs.list(filter, call.limit());
    call.reply(
        new JobPage(
            page.items().stream().map(job -> JobRights.shownTo(caller, job)).toList(),
            page.next(JobStatus::id)));
  }

  private void cancel(Call call) {
    long id = call.id();
    JobRights.requireOversight(call.caller(), jobs.require(call), "cancel");
    call.write(loop, batch -> batch.scheduler().cancel(batch.now(), id));
    call.reply(jobs.require(call));
  }

  private void watch(Call call) throws IOException, InterruptedException {
    try (Follower follower = followers.open(call, call.id())) {
      JobStatus sent = null;
      while (true) {
        JobStatus job = JobRights.shownTo(follower.caller(), jobs.require(call));
        if (!job.equals(sent)) {
          follower.send(job);
          sent = job;
        }
        if (job.finished()) {
          return;
        }
        follower.awaitChange();
        if (job.count() > 1) {
          Thread.sleep(WATCH_PAUSE);
        }
      }
    }
  }

  private void listAttempts(Call call) {
    JobStatus job = jobs.require(call);
    String[] cursor =
        requireNonNullElse(call.matching("cursor", ATTEMPT_CURSOR, "the 'next' of a page"), "0.0")
            .split("\\.", 2);
    AttemptId after =
        new AttemptId(call.id(), Integer.parseInt(cursor[0]), Integer.parseInt(cursor[1]));
    Page<AttemptStatus> page =
        attempts.list(
            after,
            call.integer("task", 0, job.highestTask()),
            call.choices("outcome", Outcome.class),
            call.limit(),
            live);
    List<AttemptStatus> shown =
        JobRights.oversees(call.caller(), job)
            ? page.items()
            : page.items().stream().map(AttemptStatus::withoutDetail).toList();
    call.reply(new AttemptPage(shown, page.next(last -> last.task() + "." + last.attempt())));
  }
}
