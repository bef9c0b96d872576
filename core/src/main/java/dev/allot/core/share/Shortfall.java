package dev.allot.core.share;

import dev.allot.core.Millis;
import dev.allot.core.cluster.Snapshot;

/**
 * How long a queue has been short of one entitlement, and the spells in which it has asked for it.
 */
final class Shortfall {
  long shortSince = Millis.NEVER;
  long askingSince = Millis.NEVER;

  /** Of this queue's finished spells and those below it. */
  long endedMillis;

  long spells;

  /** Whether this queue or one below it is asking. */
  boolean anyAsking;

  void setShort(boolean isShort, long now) {
    shortSince = isShort ? Math.min(shortSince, now) : Millis.NEVER;
  }

  /** When the shortfall will have lasted for the timeout, or has. */
  long dueAt(long timeout) {
    return Millis.after(shortSince, timeout);
  }

  Snapshot.SavedShortfall save() {
    return new Snapshot.SavedShortfall(shortSince, askingSince, endedMillis, spells);
  }

  void restore(Snapshot.SavedShortfall saved) {
    shortSince = saved.shortSince();
    askingSince = saved.askingSince();
    endedMillis = saved.endedMillis();
    spells = saved.spells();
  }
}
