package dev.allot.sim.trace;

import dev.allot.core.resource.Resources;
import java.util.Set;

/**
 * What a recorded job needs.
 *
 * @param total over all its nodes
 * @param nodes how many it spans, or {@link #ANY_NODES} if only its processors were recorded
 * @param gpuModels those it can run on; any, if empty
 */
public record Ask(Resources total, int nodes, Set<String> gpuModels) {
  public static final int ANY_NODES = 0;
}
