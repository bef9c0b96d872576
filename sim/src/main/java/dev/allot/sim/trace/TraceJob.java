package dev.allot.sim.trace;

import dev.allot.core.Millis;
import java.util.Map;

/**
 * One job of a history. Times are milliseconds.
 *
 * @param runtime cut to the time limit, at which the scheduler would stop it
 * @param timeLimit {@link Millis#NEVER} if it had none
 */
record TraceJob(
    String name,
    int line,
    long submittedAt,
    long runtime,
    long timeLimit,
    Ask ask,
    Map<Attribute, String> owner) {
  TraceJob {
    runtime = Math.min(runtime, timeLimit);
  }
}
