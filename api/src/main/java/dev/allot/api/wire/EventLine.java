package dev.allot.api.wire;

import dev.allot.core.Millis;
import dev.allot.core.event.Event;
import dev.allot.core.event.Reason;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.storage.Volume;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One event as people and scripts see it, from a live cluster or the simulator.
 *
 * @param seq its place in a server's history
 * @param name the job's, on {@code submitted} and {@code rejected}, or a volume's
 * @param reason of a preemption, a stop, or a plan's end
 * @param grace from a notice to the kill
 * @param state of a job that ended
 * @param actor the user, or token, whose request caused it
 */
public record EventLine(
    @Nullable Long seq,
    Instant t,
    String type,
    @Nullable String job,
    @Nullable Integer task,
    @Nullable Integer attempt,
    @Nullable String node,
    @Nullable String name,
    @Nullable String queue,
    @Nullable String plan,
    @Nullable String reason,
    @Nullable String forJob,
    @Nullable Integer forTask,
    @Nullable Duration grace,
    @Nullable JobState state,
    @Nullable Integer exitCode,
    @Nullable String detail,
    @Nullable String actor) {

  /** {@code label} gives the text by which a job is known: its id, or in a scenario its name. */
  public static EventLine of(Event event, LongFunction<String> label) {
    Draft line = new Draft(event.at());
    if (event instanceof Event.OfAttempt about) {
      line.job = label.apply(about.attempt().job());
      line.task = about.attempt().task();
      line.attempt = about.attempt().attempt();
      line.node = about.node();
    } else if (event instanceof Event.OfJob about) {
      line.job = label.apply(about.job());
    }
    return switch (event) {
      case Event.QueuesChanged _ -> line.as("queues_changed");
      case Event.NodeJoined joined -> {
        line.node = joined.node().name();
        line.detail = joined.node().resources().toString();
        yield line.as("node_joined");
      }
      case Event.Restored _ -> line.as("restored");
      case Event.NodeCordoned cordon -> {
        line.detail = cordon.reason();
        Long drainBy = cordon.drainBy();
        line.grace =
            drainBy == null || drainBy == Millis.NEVER
                ? null
                : Duration.ofMillis(Math.max(0, drainBy - cordon.at()));
        yield line.ofNode(cordon.node(), drainBy == null ? "node_cordoned" : "node_draining");
      }
      case Event.NodeResumed resumed -> line.ofNode(resumed.node(), "node_resumed");
      case Event.NodeLost lost -> line.ofNode(lost.node(), "node_lost");
      case Event.NodeReturned back -> line.ofNode(back.node(), "node_returned");
      case Event.NodeRemoved removed -> line.ofNode(removed.node(), "node_removed");
      case Event.VolumeChanged changed -> {
        Volume volume = changed.volume();
        line.name = volume.name();
        line.queue = volume.queue();
        line.node = volume.node();
        line.detail = volume.note().isEmpty() ? null : volume.note();
        yield line.as("volume_" + Json.name(volume.state()));
      }
      case Event.VolumeRemoved removed -> {
        line.name = removed.name();
        yield line.as("volume_removed");
      }
      case Event.Submitted submitted -> {
        line.name = submitted.spec().name();
        line.queue = submitted.spec().queue();
        yield line.as("submitted");
      }
      case Event.CancelRequested cancel -> {
        line.detail = cancel.cause();
        yield line.as("cancel_requested");
      }
      case Event.HoldChanged changed -> line.as(changed.hold() ? "held" : "released");
      case Event.PriorityChanged changed -> {
        line.detail = "to " + changed.priority();
        yield line.as("priority_changed");
      }
      case Event.Scaled scaled -> {
        line.detail = "to " + scaled.count();
        yield line.as("scaled");
      }
      case Event.HealthChanged changed -> line.as(changed.healthy() ? "healthy" : "unhealthy");
      case Event.JobEnded ended -> {
        line.state = ended.state();
        yield line.as("job_ended");
      }
      case Event.Started _ -> line.as("started");
      case Event.Checkpointed _ -> line.as("checkpointed");
      case Event.Planned planned -> {
        line.task = planned.task();
        line.node = planned.nodes().getFirst();
        line.plan = Long.toString(planned.plan());
        yield line.as("planned");
      }
      case Event.PlanSettled settled -> {
        line.task = settled.task();
        line.plan = Long.toString(settled.plan());
        line.reason = Json.name(settled.result());
        yield line.as("plan_settled");
      }
      case Event.Preempting notice -> {
        line.plan = Long.toString(notice.plan());
        line.reason = Json.name(notice.reason());
        line.forJob = label.apply(notice.forJob());
        line.forTask = notice.forTask();
        line.grace = Duration.ofMillis(notice.killAt() - notice.at());
        yield line.as("preempting");
      }
      case Event.Evicted eviction -> {
        line.plan = Long.toString(eviction.plan());
        line.reason = Json.name(eviction.reason());
        line.detail = eviction.cause();
        line.grace =
            eviction.reason() == Reason.QOS
                ? null
                : Duration.ofMillis(eviction.killAt() - eviction.at());
        yield line.as("preempting");
      }
      case Event.Stopping stop -> {
        line.reason = Json.name(stop.cause());
        line.grace = Duration.ofMillis(stop.killAt() - stop.at());
        yield line.as("stopping");
      }
      case Event.Stuck _ -> line.as("stuck");
      case Event.Ended ended -> {
        line.exitCode = ended.exitCode();
        line.detail = ended.detail().isEmpty() ? null : ended.detail();
        yield line.as(Json.name(ended.outcome()));
      }
    };
  }

  /** A submission that was refused. On a live cluster it got no id, and {@code job} is null. */
  public static EventLine rejected(long at, @Nullable String job, JobSpec spec, String why) {
    Draft line = new Draft(at);
    line.job = job;
    line.name = spec.name();
    line.queue = spec.queue();
    line.detail = why;
    return line.as("rejected");
  }

  /** A change to a user or a token, which {@code name} names. */
  public static EventLine accessChange(long at, String type, String name, String detail) {
    Draft line = new Draft(at);
    line.name = name;
    line.detail = detail;
    return line.as(type);
  }

  public EventLine numbered(long number, @Nullable String by) {
    return with(number, detail, by);
  }

  /** For strangers to the job, since a detail may quote its command. */
  public EventLine withoutDetail() {
    return with(seq, null, actor);
  }

  private EventLine with(@Nullable Long number, @Nullable String text, @Nullable String by) {
    return new EventLine(
        number, t, type, job, task, attempt, node, name, queue, plan, reason, forJob, forTask,
        grace, state, exitCode, text, by);
  }

  private static final class Draft {
    final long at;
    @Nullable String job;
    @Nullable Integer task;
    @Nullable Integer attempt;
    @Nullable String node;
    @Nullable String name;
    @Nullable String queue;
    @Nullable String plan;
    @Nullable String reason;
    @Nullable String forJob;
    @Nullable Integer forTask;
    @Nullable Duration grace;
    @Nullable JobState state;
    @Nullable Integer exitCode;
    @Nullable String detail;

    Draft(long at) {
      this.at = at;
    }

    EventLine ofNode(String nodeName, String type) {
      node = nodeName;
      return as(type);
    }

    EventLine as(String type) {
      return new EventLine(
          null,
          Instant.ofEpochMilli(at),
          type,
          job,
          task,
          attempt,
          node,
          name,
          queue,
          plan,
          reason,
          forJob,
          forTask,
          grace,
          state,
          exitCode,
          detail,
          null);
    }
  }
}
