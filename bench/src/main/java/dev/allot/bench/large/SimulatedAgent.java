package dev.allot.bench.large;

import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.client.Endpoint;
import dev.allot.api.isolation.Isolation;
import dev.allot.api.isolation.Usage;
import dev.allot.bench.live.Connection;
import dev.allot.bench.live.Frames;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.node.NodeSpec;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Speaks the agent protocol on a real WebSocket, and runs nothing. Thread-safe. */
final class SimulatedAgent {
  private static final Usage USAGE = new Usage(900, 900, 1000, 1L << 30, 1L << 30);

  private final NodeSpec node;
  private final Fleet.Tally tally;
  private final List<AttemptId> running = new ArrayList<>();
  private final Map<AttemptId, ToServer> unacknowledged = new HashMap<>();
  private @Nullable String cluster;
  private @Nullable Frames socket;

  SimulatedAgent(NodeSpec node, Fleet.Tally tally) {
    this.node = node;
    this.tally = tally;
  }

  /** Serves one connection to its end. {@code onWelcome} runs once the server has taken it in. */
  void serve(Endpoint server, Runnable onWelcome) throws IOException {
    try (Connection connection = new Connection(server)) {
      Frames frames = connection.upgrade(Protocol.PATH);
      greet(frames);
      while (true) {
        for (ToAgent message : Protocol.readToAgent(frames.receive())) {
          obey(message, onWelcome);
        }
      }
    } finally {
      synchronized (this) {
        socket = null;
      }
    }
  }

  synchronized void beat(boolean withUsage) {
    List<ToServer> messages = new ArrayList<>(List.of(new ToServer.Heartbeat()));
    if (withUsage) {
      running.forEach(attempt -> messages.add(new ToServer.Measured(attempt, USAGE)));
    }
    send(messages);
  }

  synchronized void finishOne(Random random) {
    if (!running.isEmpty()) {
      end(running.get(random.nextInt(running.size())), /* afterSignal= */ false);
    }
  }

  synchronized int tasks() {
    return running.size();
  }

  private synchronized void greet(Frames frames) {
    socket = frames;
    List<AttemptId> attempts =
        Stream.concat(running.stream(), unacknowledged.keySet().stream()).toList();
    send(
        List.of(
            new ToServer.Hello(
                Protocol.VERSION,
                node,
                Isolation.CGROUP_V2,
                node.name(),
                "secret-of-" + node.name(),
                cluster,
                "127.0.0.1",
                attempts,
                /* fault= */ null)));
  }

  private synchronized void obey(ToAgent message, Runnable onWelcome) {
    switch (message) {
      case ToAgent.Welcome welcome -> {
        cluster = welcome.cluster();
        tally.heartbeatMillis().set(welcome.heartbeatMillis());
        send(unacknowledged.values());
        onWelcome.run();
      }
      case ToAgent.Refused refused -> throw new IllegalStateException(refused.reason());
      case ToAgent.Run run -> {
        if (!running.contains(run.attempt()) && !unacknowledged.containsKey(run.attempt())) {
          running.add(run.attempt());
          tally.started().incrementAndGet();
        }
      }
      case ToAgent.Stop stop -> end(stop.attempt(), /* afterSignal= */ true);
      case ToAgent.Acknowledged done -> {
        if (unacknowledged.remove(done.attempt()) != null) {
          tally.ended().incrementAndGet();
        }
      }
      default -> {}
    }
  }

  private void end(AttemptId attempt, boolean afterSignal) {
    running.remove(attempt);
    ToServer exit =
        new ToServer.Exited(
            attempt,
            new Exit(afterSignal ? 143 : 0, afterSignal, System.currentTimeMillis(), ""),
            USAGE);
    unacknowledged.put(attempt, exit);
    send(List.of(exit));
  }

  private void send(Collection<ToServer> messages) {
    Queue<ToServer> rest = new ArrayDeque<>(messages);
    try {
      while (socket != null && !rest.isEmpty()) {
        socket.send(Protocol.takeBatch(rest));
      }
    } catch (IOException e) {
      // The reader meets the same break, and reports it.
      socket = null;
    }
  }
}
