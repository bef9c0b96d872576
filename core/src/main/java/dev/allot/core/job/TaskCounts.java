package dev.allot.core.job;

/**
 * A job's tasks by state; the counts add up to the job's count.
 *
 * @param pending waiting, backing off, or holding room that is not free yet
 * @param running including those that have been told to stop
 * @param preempted taken, and not queued again because the job said so
 */
public record TaskCounts(
    int pending, int running, int succeeded, int failed, int cancelled, int preempted) {}
