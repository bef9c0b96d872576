package dev.allot.api.client;

import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Yields each server that answers, once. A request then never goes to one that is already frozen,
 * and such a one holds up the others for no more than a moment.
 */
final class Probes {
  private static final long HEAD_START_MILLIS = 300;

  private record Outcome(URI server, @Nullable UnreachableException trouble) {}

  private final Transport transport;
  private final BiConsumer<URI, UnreachableException> onTrouble;
  private final Deque<URI> waiting;
  private final Set<URI> begun = new HashSet<>();
  private final BlockingQueue<Outcome> outcomes = new LinkedBlockingQueue<>();
  private int underWay;

  Probes(Transport transport, List<URI> servers, BiConsumer<URI, UnreachableException> onTrouble) {
    this.transport = transport;
    this.onTrouble = onTrouble;
    waiting = new ArrayDeque<>(servers);
  }

  void prefer(URI server) {
    waiting.addFirst(server);
  }

  void skip(URI server) {
    begun.add(server);
  }

  Optional<URI> next() throws InterruptedException {
    while (beginNext() || underWay > 0) {
      Outcome outcome = outcomes.poll(HEAD_START_MILLIS, TimeUnit.MILLISECONDS);
      if (outcome != null) {
        underWay--;
        if (outcome.trouble() == null) {
          return Optional.of(outcome.server());
        }
        onTrouble.accept(outcome.server(), outcome.trouble());
      }
    }
    return Optional.empty();
  }

  private boolean beginNext() {
    waiting.removeIf(begun::contains);
    URI server = waiting.poll();
    if (server == null) {
      return false;
    }
    begun.add(server);
    underWay++;
    Thread.startVirtualThread(() -> outcomes.add(probe(server)));
    return true;
  }

  private Outcome probe(URI server) {
    try {
      transport.probe(server);
      return new Outcome(server, null);
    } catch (UnreachableException e) {
      return new Outcome(server, e);
    } catch (RuntimeException e) {
      return new Outcome(server, new UnreachableException("cannot reach " + server + ": " + e));
    }
  }
}
