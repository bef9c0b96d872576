package dev.allot.server.nodes;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.ToAgent;
import dev.allot.core.event.Event;
import dev.allot.core.event.Reason;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Tier;
import dev.allot.core.view.AttemptView;
import dev.allot.server.jobs.Attempts;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.loop.Batch;
import dev.allot.server.storage.Mounts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells agents what one committed turn means for them. A node that is not connected is told
 * nothing, since it converges when it is back.
 */
final class Orders {
  private record Job(JobSpec spec, Launch launch) {}

  private final Batch batch;
  private final Function<String, @Nullable Session> sessionOf;
  private final UnaryOperator<String> addressOf;
  private final Map<Long, Optional<Job>> jobs = new HashMap<>();
  private final Set<Session> told = new HashSet<>();

  Orders(
      Batch batch, Function<String, @Nullable Session> sessionOf, UnaryOperator<String> addressOf) {
    this.batch = batch;
    this.sessionOf = sessionOf;
    this.addressOf = addressOf;
  }

  void follow(Event event) {
    switch (event) {
      case Event.Started started ->
          job(started.attempt())
              .ifPresent(
                  job -> {
                    if (!job.spec().gang()) {
                      run(started.attempt(), started.node(), started.gpus(), null);
                    } else if (started.attempt().task() == 0) {
                      members(started.attempt())
                          .filter(member -> member.id().task() == 0)
                          .forEach(this::run);
                    }
                  });
      // A node has stopped what it evicts by itself.
      case Event.Taken notice when notice.reason() != Reason.QOS ->
          stop(notice.attempt(), notice.node(), notice.killAt());
      case Event.Stopping stop -> stop(stop.attempt(), stop.node(), stop.killAt());
      default -> {}
    }
  }

  /** Starts the members that waited for task 0's port. */
  void runRestOfGang(AttemptId master) {
    List<AttemptView> rest = members(master).filter(member -> member.id().task() != 0).toList();
    if (!rest.isEmpty()) {
      gangOf(rest.getFirst())
          .ifPresent(
              gang -> rest.forEach(member -> run(member.id(), member.node(), member.gpus(), gang)));
    }
  }

  /** Brings a node that has just said what it has in line with what it should have. */
  void converge(String node, List<AttemptId> present) {
    Set<AttemptId> unwanted = new LinkedHashSet<>(present);
    for (AttemptView attempt : batch.scheduler().attemptsOn(node)) {
      boolean launched = unwanted.remove(attempt.id());
      if (attempt.stop() != null) {
        stop(attempt.id(), node, attempt.stop().killAt());
      } else if (!launched) {
        run(attempt);
      }
    }
    unwanted.forEach(attempt -> stop(attempt, node, 0));
  }

  void send(@Nullable Session session, ToAgent message) {
    if (session != null) {
      session.add(message);
      told.add(session);
    }
  }

  void flush() {
    told.forEach(Session::flush);
  }

  private void run(AttemptView attempt) {
    if (job(attempt.id()).orElseThrow().spec().gang()) {
      gangOf(attempt).ifPresent(gang -> run(attempt.id(), attempt.node(), attempt.gpus(), gang));
    } else {
      run(attempt.id(), attempt.node(), attempt.gpus(), null);
    }
  }

  private void run(
      AttemptId attempt, String node, List<Integer> gpus, ToAgent.@Nullable Gang gang) {
    Job job = job(attempt).orElseThrow();
    send(
        sessionOf.apply(node),
        new ToAgent.Run(
            attempt,
            job.spec().name(),
            job.spec().queue(),
            job.spec().count(),
            new ToAgent.Grant(
                job.spec().user(),
                requireNonNull(job.spec().resources()),
                job.spec().tier() == Tier.REVOCABLE,
                gpus),
            job.launch(),
            gang,
            job.spec().volumes().isEmpty() ? List.of() : Mounts.of(batch.writer(), attempt)));
  }

  private void stop(AttemptId attempt, String node, long killAt) {
    send(sessionOf.apply(node), new ToAgent.Stop(attempt, Math.max(0, killAt - batch.now())));
  }

  /** What a member is told of its gang; nothing while it must wait for the port. */
  private Optional<ToAgent.Gang> gangOf(AttemptView member) {
    List<String> nodes = member.gangNodes();
    List<String> addresses = nodes.stream().map(addressOf).toList();
    return member.id().task() == 0
        ? Optional.of(new ToAgent.Gang(nodes, addresses, null))
        : Attempts.masterPort(batch.writer(), member.id())
            .map(port -> new ToAgent.Gang(nodes, addresses, port));
  }

  /** The members of the same start of a gang that have not been told to stop. */
  private Stream<AttemptView> members(AttemptId one) {
    return batch.scheduler().attemptsOf(one.job()).stream()
        .filter(member -> member.id().attempt() == one.attempt() && member.stop() == null);
  }

  private Optional<Job> job(AttemptId attempt) {
    return jobs.computeIfAbsent(
        attempt.job(),
        id ->
            batch
                .scheduler()
                .job(id)
                .map(job -> new Job(job.spec(), Jobs.launchOf(batch.writer(), id))));
  }
}
