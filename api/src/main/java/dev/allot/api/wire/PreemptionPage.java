package dev.allot.api.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /preemptions}, newest first. Parameters: {@code queue} (with those below it) and
 * {@code job}, each the claimant's or the victim's; {@code reason} (several, with commas); {@code
 * since} and {@code until} in seconds since the epoch; {@code limit} (100, at most 1,000) and
 * {@code cursor}. An entry lists only the victims that match.
 *
 * @param next the {@code cursor} of the next page, or null on the last
 */
public record PreemptionPage(List<Preemption> preemptions, @Nullable String next) {}
