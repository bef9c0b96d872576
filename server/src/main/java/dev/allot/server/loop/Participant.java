package dev.allot.server.loop;

import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;

/** A part of the server that joins in every turn of the loop, on the loop's thread. */
public interface Participant {
  /** When it needs a turn although nothing has happened. */
  default long nextWake() {
    return Millis.NEVER;
  }

  /** Gives the scheduler commands of its own, ahead of the turn's other writes. */
  default void gather(Batch batch) {}

  /** Stores what follows from an event, in the event's transaction. */
  default void record(Batch batch, long seq, Event event) {}

  /** Stores what is worked out once for the whole turn. */
  default void beforeCommit(Batch batch) {}

  /** Acts on a turn that is now durable. It may query the writer, but change nothing. */
  default void committed(Batch batch) {}

  /** The turn was given up, and {@code restored} has the stored state without any soft state. */
  default void rolledBack(Scheduler restored, RuntimeException cause) {}
}
