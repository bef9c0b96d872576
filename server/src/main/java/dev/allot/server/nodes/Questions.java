package dev.allot.server.nodes;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** The requests of one kind that an agent has yet to answer on one connection. */
final class Questions<T> {
  private final Map<Long, CompletableFuture<T>> open = new ConcurrentHashMap<>();

  /** Starts anywhere, so that a late answer meant for an earlier connection fits no request. */
  private final AtomicLong last = new AtomicLong(ThreadLocalRandom.current().nextLong(1L << 52));

  private final long patienceMillis;
  private volatile boolean cancelled;

  Questions(long patienceMillis) {
    this.patienceMillis = patienceMillis;
  }

  /** The answer, which fails if the connection ends or the agent never gives it. */
  @SuppressWarnings("FutureReturnValueIgnored") // The stage only tidies up.
  CompletableFuture<T> ask(LongConsumer send) {
    long request = last.incrementAndGet();
    CompletableFuture<T> answer = new CompletableFuture<>();
    open.put(request, answer);
    answer
        .orTimeout(patienceMillis, TimeUnit.MILLISECONDS)
        .whenComplete((_, _) -> open.remove(request));
    send.accept(request);
    if (cancelled) {
      answer.cancel(false);
    }
    return answer;
  }

  void answer(long request, T value) {
    CompletableFuture<T> answer = open.get(request);
    if (answer != null) {
      answer.complete(value);
    }
  }

  void cancelAll() {
    cancelled = true;
    open.values().forEach(answer -> answer.cancel(false));
  }
}
