package dev.allot.api.wire;

import dev.allot.core.figures.Figures;
import dev.allot.core.resource.Resources;
import java.util.List;

/**
 * {@code GET /queues}.
 *
 * @param queues {@code root} first, which has the cluster's totals, and each queue after its parent
 */
public record QueueList(Resources capacity, List<QueueStatus> queues) {
  public static QueueList of(Figures figures) {
    return new QueueList(
        figures.capacity(), figures.queues().stream().map(QueueStatus::of).toList());
  }
}
