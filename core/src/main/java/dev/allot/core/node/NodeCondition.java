package dev.allot.core.node;

import org.jspecify.annotations.Nullable;

/**
 * What operators and faults have made of a node. It outlasts restarts.
 *
 * @param cordon why nothing new starts there, or null
 * @param drainBy while it is drained, when whatever still runs is preempted
 * @param lost it has been silent for so long that what may be replaced has been
 */
public record NodeCondition(@Nullable String cordon, @Nullable Long drainBy, boolean lost) {
  public static final NodeCondition NORMAL = new NodeCondition(null, null, false);
}
