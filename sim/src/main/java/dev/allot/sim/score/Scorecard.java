package dev.allot.sim.score;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Duration;
import java.util.SortedMap;

/**
 * How a whole run went.
 *
 * @param queues each leaf that was sent a job, by path
 */
public record Scorecard(
    @JsonUnwrapped Score total, Duration until, SortedMap<String, Score> queues) {}
