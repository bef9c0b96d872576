package dev.allot.api.isolation;

/**
 * What an attempt was measured to use. CPU is in thousandths of a processor; memory is in bytes,
 * without the cache of files.
 *
 * @param cpu over the last few seconds; 0 once it has ended
 * @param meanCpu since it started
 * @param memory now; 0 once it has ended
 */
public record Usage(long cpu, long meanCpu, long peakCpu, long memory, long peakMemory) {}
