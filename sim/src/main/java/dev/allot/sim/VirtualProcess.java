package dev.allot.sim;

import dev.allot.core.Millis;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.Tier;

/** One simulated attempt. Its times move later by as long as it is frozen. */
final class VirtualProcess {
  private static final int TERMINATED = 128 + 15;
  static final int KILLED = 128 + 9;

  final AttemptId id;
  final Scenario.Submission job;
  final String node;
  private long begunAt;
  private long savedAt;
  private long exitsAt;
  private long frozenAt = Millis.NEVER;
  private int exitCode;
  private boolean signalled;

  /** {@code savedWork} is what earlier attempts of the task have done for good. */
  VirtualProcess(Event.Started started, Scenario.Submission job, long savedWork) {
    this.id = started.attempt();
    this.job = job;
    this.node = started.node();
    this.begunAt = started.at();
    this.savedAt = started.at();
    this.exitsAt =
        job.runtime() == Millis.NEVER
            ? Millis.NEVER
            : started.at() + Math.max(0, job.runtime() - savedWork);
  }

  boolean isRevocable() {
    return job.spec().tier() == Tier.REVOCABLE;
  }

  boolean isSignalled() {
    return signalled;
  }

  long exitsAt() {
    return frozenAt == Millis.NEVER ? exitsAt : Millis.NEVER;
  }

  long nextCheckpoint() {
    return frozenAt == Millis.NEVER ? Millis.after(savedAt, job.checkpointEvery()) : Millis.NEVER;
  }

  /** Returns the time of the last checkpoint that is due. */
  long checkpoint(long now) {
    savedAt = now - (now - begunAt) % job.checkpointEvery();
    return savedAt;
  }

  long savedWork() {
    return savedAt - begunAt;
  }

  long unsavedWork(long now) {
    return Math.min(now, frozenAt) - savedAt;
  }

  void setFrozen(boolean frozen, long now) {
    long pause = Math.max(0, now - frozenAt);
    begunAt += pause;
    savedAt += pause;
    exitsAt = Millis.after(exitsAt, pause);
    frozenAt = frozen ? now : Millis.NEVER;
  }

  void signal(long now, long killAt) {
    setFrozen(false, now);
    long obeysAt = Millis.after(now, job.exitsAfter());
    if (Math.min(obeysAt, killAt) < exitsAt) {
      exitsAt = Math.min(obeysAt, killAt);
      exitCode = obeysAt <= killAt ? TERMINATED : KILLED;
    }
    signalled = true;
  }

  Exit exit() {
    return new Exit(exitCode, signalled, exitsAt, "");
  }
}
