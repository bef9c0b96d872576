package dev.allot.core.job;

/** A job that must have ended, in a given way, before another may start. */
public record Dependency(long job, On on) {
  /** A cancelled job counts as a failure. */
  public enum On {
    SUCCESS,
    FAILURE,
    EITHER
  }

  public boolean isMetBy(JobState end) {
    return on == On.EITHER || (on == On.SUCCESS) == (end == JobState.SUCCEEDED);
  }
}
