package dev.allot.server.history;

import dev.allot.core.Millis;
import dev.allot.server.loop.Loop;
import dev.allot.server.store.Copies;
import dev.allot.server.store.Writer;

/**
 * The first term on a restored store. The history that was lost used job ids and epochs that agents
 * and users still know, so both skip ahead: by a million, and a thousand for each second lost.
 */
public final class Restoration {
  private static final long LEAST_GAP = 1_000_000;
  private static final long GAP_PER_SECOND = 1000;

  private final long gap;

  /** Must come before the term's epoch is counted. */
  public Restoration(Writer writer) {
    long backedUpAt = writer.counter(Copies.BACKED_UP_AT);
    long lostSeconds = Math.max(0, System.currentTimeMillis() - backedUpAt) / Millis.SECOND;
    gap = backedUpAt == 0 ? 0 : LEAST_GAP + GAP_PER_SECOND * lostSeconds;
    if (gap > 0) {
      writer.set("epoch", writer.counter("epoch") + gap);
    }
  }

  /** Must come before any job or agent is let in. */
  public void finish(Loop loop) {
    if (gap > 0) {
      loop.execute(
          batch -> {
            batch.scheduler().skipIds(batch.now(), gap);
            batch.writer().unset(Copies.BACKED_UP_AT);
          });
    }
  }
}
