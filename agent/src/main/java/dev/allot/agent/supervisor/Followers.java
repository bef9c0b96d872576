package dev.allot.agent.supervisor;

import dev.allot.agent.linux.EventLoop;
import dev.allot.core.job.AttemptId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Readers that wait for a log to grow. */
final class Followers {
  private final EventLoop loop;
  private final Consumer<Request.AwaitLog> answer;
  private final Map<AttemptId, Map<Request.AwaitLog, EventLoop.Timer>> waiting = new HashMap<>();

  Followers(EventLoop loop, Consumer<Request.AwaitLog> answer) {
    this.loop = loop;
    this.answer = answer;
  }

  void add(Request.AwaitLog request) {
    waiting
        .computeIfAbsent(request.attempt(), _ -> new HashMap<>())
        .computeIfAbsent(request, _ -> loop.after(request.waitMillis(), () -> expire(request)));
  }

  void wake(AttemptId attempt) {
    Map<Request.AwaitLog, EventLoop.Timer> requests = waiting.remove(attempt);
    if (requests != null) {
      requests.values().forEach(EventLoop.Timer::cancel);
      requests.keySet().forEach(answer);
    }
  }

  /** Drops the requests of a connection that is gone, whose numbers the next may use again. */
  void clear() {
    waiting.values().forEach(requests -> requests.values().forEach(EventLoop.Timer::cancel));
    waiting.clear();
  }

  private void expire(Request.AwaitLog request) {
    Map<Request.AwaitLog, EventLoop.Timer> requests = waiting.get(request.attempt());
    if (requests != null && requests.remove(request) != null && requests.isEmpty()) {
      waiting.remove(request.attempt());
    }
    answer.accept(request);
  }
}
