package dev.allot.core.job;

import java.util.List;

/** An accepted job, and what its submitter should hear at once. */
public record Admission(long job, List<String> warnings) {}
