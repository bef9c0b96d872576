package dev.allot.api.wire;

import dev.allot.core.job.Outcome;
import dev.allot.core.resource.ResourceSeconds;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * {@code GET /preemptions/sums}: the ledger by leaf queue, over everything that matches the filters
 * of {@link PreemptionPage}. A victim counts once it has ended as preempted, as in the metrics.
 */
public record PreemptionSums(List<QueueSum> queues) {
  /**
   * What one queue lost, and what was lost for its claims.
   *
   * @param suffered its attempts that were preempted
   * @param caused attempts preempted for it
   * @param fruitless the part of {@code caused} whose room it never used
   */
  public record QueueSum(
      String queue,
      long suffered,
      ResourceSeconds lostSuffered,
      long caused,
      ResourceSeconds lostCaused,
      long fruitless) {
    QueueSum plus(QueueSum other) {
      return new QueueSum(
          queue,
          suffered + other.suffered,
          lostSuffered.plus(other.lostSuffered),
          caused + other.caused,
          lostCaused.plus(other.lostCaused),
          fruitless + other.fruitless);
    }
  }

  public static PreemptionSums of(Stream<Preemption> ledger) {
    Map<String, QueueSum> sums = new TreeMap<>();
    ledger.forEachOrdered(
        entry -> {
          Preemption.Claimant claimant = entry.claimant();
          for (Preemption.Victim victim : entry.victims()) {
            if (victim.outcome() == Outcome.PREEMPTED) {
              sums.merge(
                  victim.queue(),
                  new QueueSum(victim.queue(), 1, victim.lost(), 0, ResourceSeconds.NONE, 0),
                  QueueSum::plus);
            }
            if (victim.outcome() == Outcome.PREEMPTED && claimant != null) {
              sums.merge(
                  claimant.queue(),
                  new QueueSum(
                      claimant.queue(),
                      0,
                      ResourceSeconds.NONE,
                      1,
                      victim.lost(),
                      entry.fruitless() ? 1 : 0),
                  QueueSum::plus);
            }
          }
        });
    return new PreemptionSums(List.copyOf(sums.values()));
  }
}
