package dev.allot.server.nodes;

import dev.allot.core.Millis;

/**
 * When silent nodes are taken for lost.
 *
 * @param lostAfter how long a node may stay unreachable, or {@link Millis#NEVER}
 * @param mostSilent none is taken for lost while more than this part of the nodes is silent
 */
public record Patience(long lostAfter, double mostSilent) {
  /** Long enough for a machine to reboot; a third is more than one rack of most clusters. */
  public static final Patience DEFAULT = new Patience(5 * Millis.MINUTE, 1.0 / 3);
}
