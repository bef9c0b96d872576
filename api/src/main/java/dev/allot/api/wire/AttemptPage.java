package dev.allot.api.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /jobs/ID/attempts}, by task and then attempt. Parameters: {@code task}, {@code
 * outcome} (several, with commas), {@code limit} (100, at most 1,000) and {@code cursor}.
 *
 * @param next the {@code cursor} of the next page, or null on the last
 */
public record AttemptPage(List<AttemptStatus> attempts, @Nullable String next) {}
