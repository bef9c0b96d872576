package dev.allot.core.job;

/** One start of one task. Tasks count from 0 and attempts from 1. */
public record AttemptId(long job, int task, int attempt) {}
