package dev.allot.api.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /jobs}, newest first. Parameters: {@code state} (several, with commas), {@code queue}
 * (with those below it), {@code user}, {@code search} (an id, or part of a name or command), {@code
 * limit} (100, at most 1,000) and {@code cursor}.
 *
 * @param next the {@code cursor} of the next page, or null on the last
 */
public record JobPage(List<JobStatus> jobs, @Nullable String next) {}
