package dev.allot.api.wire;

import dev.allot.core.storage.Volume;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /volumes/NAME}, and the reply to creating or destroying one.
 *
 * @param size in bytes
 * @param node null, like {@code provider}, until it has a place
 * @param note what keeps it from being ready, destroyed or used
 * @param stalled whether a step has failed, and the server is pausing before it tries again
 * @param jobs the unfinished jobs that name it
 */
public record VolumeStatus(
    String name,
    String queue,
    long size,
    boolean block,
    @Nullable String profile,
    @Nullable String node,
    @Nullable String provider,
    Volume.State state,
    @Nullable String note,
    boolean stalled,
    List<String> jobs,
    Instant createdAt) {}
