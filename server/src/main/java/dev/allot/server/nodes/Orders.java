package dev.allot.server.nodes;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.ToAgent;
import dev.allot.core.event.Event;
import dev.allot.core.event.Reason;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Tier;
import dev.allot.core.view.AttemptView;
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
  private record Job(JobSpec spec, long grace, Launch launch) {}

  private final Turn turn;
  private final Function<String, @Nullable Member<?>> memberOf;
  private final UnaryOperator<String> addressOf;
  private final Map<Long, Optional<Job>> jobs = new HashMap<>();
  private final Map<String, Boolean> mayRunAsRoot = new HashMap<>();
  private final Set<Link> told = new LinkedHashSet<>();

  Orders(
      Turn turn, Function<String, @Nullable Member<?>> memberOf, UnaryOperator<String> addressOf) {
    this.turn = turn;
    this.memberOf = memberOf;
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

  /**
   * Brings a node in line with what it should have: when it joins, and when its strays are gone.
   */
  void converge(Member<?> member) {
    member.mayLaunch = member.strays.isEmpty();
    Set<AttemptId> present = new HashSet<>(member.present);
    for (AttemptView attempt : turn.scheduler().attemptsOn(member.node)) {
      if (attempt.stop() != null) {
        stop(attempt.id(), member.node, attempt.stop().killAt());
      } else if (!present.contains(attempt.id())) {
        run(attempt);
      }
    }
    member.present.stream()
        .filter(member.strays::contains)
        .forEach(stray -> stop(stray, member.node, 0));
  }

  void send(Link link, ToAgent message) {
    link.add(message);
    told.add(link);
  }

  void flush() {
    told.forEach(Link::flush);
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
    Member<?> member = memberOf.apply(node);
    if (member == null || !member.mayLaunch) {
      return;
    }
    Job job = job(attempt).orElseThrow();
    send(
        member.link,
        new ToAgent.Run(
            attempt,
            job.spec().name(),
            job.spec().queue(),
            job.spec().count(),
            job.spec().kind() == JobKind.SERVICE,
            job.grace(),
            new ToAgent.Grant(
                job.spec().user(),
                mayRunAsRoot.computeIfAbsent(job.spec().user(), turn::mayRunAsRoot),
                requireNonNull(job.spec().resources()),
                job.spec().tier() == Tier.REVOCABLE,
                gpus),
            job.launch(),
            gang,
            job.spec().volumes().isEmpty() ? List.of() : turn.mountsOf(attempt)));
  }

  private void stop(AttemptId attempt, String node, long killAt) {
    Member<?> member = memberOf.apply(node);
    if (member != null) {
      send(member.link, new ToAgent.Stop(attempt, Math.max(0, killAt - turn.now())));
    }
  }

  /** What a member is told of its gang; nothing while it must wait for the port. */
  private Optional<ToAgent.Gang> gangOf(AttemptView member) {
    List<String> nodes = member.gangNodes();
    List<String> addresses = nodes.stream().map(addressOf).toList();
    return member.id().task() == 0
        ? Optional.of(new ToAgent.Gang(nodes, addresses, null))
        : turn.masterPort(member.id()).map(port -> new ToAgent.Gang(nodes, addresses, port));
  }

  /** The members of the same start of a gang that have not been told to stop. */
  private Stream<AttemptView> members(AttemptId one) {
    return turn.scheduler().attemptsOf(one.job()).stream()
        .filter(member -> member.id().attempt() == one.attempt() && member.stop() == null);
  }

  private Optional<Job> job(AttemptId attempt) {
    return jobs.computeIfAbsent(
        attempt.job(),
        id ->
            turn.scheduler()
                .job(id)
                .map(job -> new Job(job.spec(), job.grace(), turn.launchOf(id))));
  }
}
