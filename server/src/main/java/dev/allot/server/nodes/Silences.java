package dev.allot.server.nodes;

import dev.allot.core.Millis;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * Times the nodes that are unreachable, and says which are lost. Silence counts only while the
 * server could have heard an agent, and hears most of the others.
 */
final class Silences {
  private static final long LONGEST_TICK = 5 * Millis.SECOND;

  /** A server that has not looked for so many ticks was away. */
  private static final int MISSED_TICKS = 3;

  /** Bounds the length of a turn. */
  private static final int MOST_PER_TURN = 64;

  private final Patience patience;
  private final long tick;

  /** The longest first. */
  private final SequencedMap<String, Long> since = new LinkedHashMap<>();

  private long countFrom;
  private long lastLook;
  private int heard;
  private boolean tooMany;

  Silences(Patience patience) {
    this.patience = patience;
    tick = Math.clamp(patience.lostAfter() / 4, 1, LONGEST_TICK);
  }

  void begin(String node, long now) {
    since.putIfAbsent(node, now);
  }

  void end(String node) {
    since.remove(node);
  }

  /** The server was away, so every node gets its whole time again. */
  void startOver(long now) {
    countFrom = now;
  }

  /** Returns the nodes that are lost by now, and forgets them. */
  List<String> takeLost(long now, int connected) {
    boolean wasAway = now - lastLook > MISSED_TICKS * tick;
    boolean wereTooMany = tooMany;
    lastLook = now;
    heard = connected;
    tooMany = areTooMany();
    if (wasAway || wereTooMany) {
      startOver(now);
    }
    List<String> lost = new ArrayList<>();
    while (firstDue() <= now && lost.size() < MOST_PER_TURN) {
      lost.add(since.pollFirstEntry().getKey());
    }
    return lost;
  }

  long nextWake() {
    long due = firstDue();
    return due == Millis.NEVER ? due : Math.min(due, lastLook + tick);
  }

  /** For how long a node has been silent, and what will come of it. */
  Optional<String> describe(String node, long now) {
    return Optional.ofNullable(since.get(node))
        .map(start -> "silent for " + seconds(now - start) + outlook(start, now));
  }

  private String outlook(long start, long now) {
    if (patience.lostAfter() == Millis.NEVER) {
      return "";
    } else if (tooMany) {
      return "; not taken for lost while %d of %d nodes are silent"
          .formatted(since.size(), since.size() + heard);
    }
    return "; lost in "
        + seconds(dueAt(start) - now)
        + (countFrom > start ? ", counted anew since the server or many nodes were away" : "");
  }

  /** With no node connected, the fault is more likely the server's, and none could take over. */
  private boolean areTooMany() {
    int silent = since.size();
    return patience.mostSilent() < 1
        && silent > 0
        && (heard == 0 || (silent > 1 && silent > patience.mostSilent() * (silent + heard)));
  }

  private long firstDue() {
    return tooMany || since.isEmpty() ? Millis.NEVER : dueAt(since.firstEntry().getValue());
  }

  private long dueAt(long start) {
    return Millis.after(Math.max(start, countFrom), patience.lostAfter());
  }

  private static String seconds(long millis) {
    return Millis.format(Math.max(0, millis) / Millis.SECOND * Millis.SECOND);
  }
}
