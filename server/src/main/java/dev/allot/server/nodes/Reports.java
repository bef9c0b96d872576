package dev.allot.server.nodes;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.job.AttemptId;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What agents have said of attempts since the last commit. An agent speaks only for its own node:
 * what it says of any other attempt is acknowledged, and changes nothing.
 */
final class Reports {
  /** A later report of one kind on one attempt replaces the earlier, which bounds the backlog. */
  private record Topic(String node, AttemptId attempt, Class<?> kind) {}

  private static final class Report {
    final Member<?> from;
    final ToServer.OfAttempt message;
    boolean believed;

    Report(Member<?> from, ToServer.OfAttempt message) {
      this.from = from;
      this.message = message;
    }
  }

  private final Map<Topic, Report> waiting = new LinkedHashMap<>();

  void add(Member<?> from, ToServer.OfAttempt message) {
    waiting.put(
        new Topic(from.node, message.attempt(), message.getClass()), new Report(from, message));
  }

  void gather(Turn turn) {
    for (Report report : waiting.values()) {
      report.believed = report.from.has(turn.scheduler(), report.message.attempt());
      if (report.believed) {
        apply(turn, report.message);
      }
    }
  }

  void committed(Orders orders) {
    for (Report report : waiting.values()) {
      AttemptId attempt = report.message.attempt();
      if (report.message instanceof ToServer.Exited) {
        orders.send(report.from.link, new ToAgent.Acknowledged(attempt));
      } else if (report.message instanceof ToServer.MasterPort && report.believed) {
        orders.runRestOfGang(attempt);
      }
    }
    waiting.clear();
  }

  /** Hangs up on their agents, which say it all again when they reconnect. */
  void discard() {
    waiting.values().forEach(report -> report.from.link.close());
    waiting.clear();
  }

  private static void apply(Turn turn, ToServer.OfAttempt message) {
    AttemptId attempt = message.attempt();
    switch (message) {
      case ToServer.Health health ->
          turn.scheduler().setHealthy(turn.now(), attempt, health.healthy());
      case ToServer.Ports assigned -> turn.setPorts(attempt, assigned.ports());
      case ToServer.MasterPort port -> turn.setMasterPort(attempt, port.port());
      case ToServer.Checkpointed saved ->
          turn.scheduler().checkpointed(turn.now(), attempt, saved.savedAt());
      case ToServer.Exited exited -> {
        turn.scheduler().attemptEnded(turn.now(), attempt, exited.exit());
        if (exited.usage() != null) {
          turn.setUsage(attempt, exited.usage());
        }
      }
    }
  }
}
