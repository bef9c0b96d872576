package dev.allot.api.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /volumes}, newest first. Parameters: {@code queue} (with those below it), {@code
 * node}, {@code limit} and {@code cursor}.
 */
public record VolumePage(List<VolumeStatus> volumes, @Nullable String next) {}
