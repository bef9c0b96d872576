package dev.allot.api.wire;

import java.util.List;

/**
 * {@code DELETE /nodes/NAME}.
 *
 * @param tasksLost how many attempts it still had
 * @param volumes those on it, which stay on record
 */
public record NodeRemoved(String name, int tasksLost, List<String> volumes) {}
