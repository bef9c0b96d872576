package dev.allot.api.wire;

/** {@code POST /jobs/ID/preempt}: how many of the job's tasks were given notice. */
public record JobPreempted(String id, int tasks) {}
