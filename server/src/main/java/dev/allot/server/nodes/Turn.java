package dev.allot.server.nodes;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.isolation.Usage;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A turn of the loop, with all that the {@link Fleet} reads from the store or adds to it. */
public interface Turn {
  Scheduler scheduler();

  long now();

  /** What has been decided in this turn, in order. */
  List<Event> events();

  Launch launchOf(long job);

  List<ToAgent.Mount> mountsOf(AttemptId attempt);

  boolean mayRunAsRoot(String user);

  /** The port of the gang that an attempt is in, once its task 0 has chosen one. */
  Optional<Integer> masterPort(AttemptId member);

  void setMasterPort(AttemptId master, int port);

  void setPorts(AttemptId attempt, Map<String, Integer> ports);

  void setUsage(AttemptId attempt, Usage usage);

  void bind(String node, Binding binding);

  void unbind(String node);
}
