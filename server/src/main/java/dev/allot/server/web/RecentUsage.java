package dev.allot.server.web;

import dev.allot.api.web.UsageSample;
import dev.allot.core.Millis;
import dev.allot.core.figures.Figures;
import java.util.ArrayList;
import java.util.List;

/** The last day's samples, which thin out as they age. One thread adds, and any may read. */
final class RecentUsage {
  static final long FINEST_MILLIS = 2 * Millis.SECOND;

  /** Samples up to this age are kept one to a slot. */
  private record Band(long ageMillis, long slotMillis) {}

  private static final List<Band> BANDS =
      List.of(
          new Band(10 * Millis.MINUTE, 1),
          new Band(Millis.HOUR, 20 * Millis.SECOND),
          new Band(Millis.DAY, 5 * Millis.MINUTE));

  private volatile List<UsageSample> samples = List.of();

  void add(Figures figures) {
    List<UsageSample> before = samples;
    List<UsageSample> kept = new ArrayList<>();
    for (UsageSample sample : before) {
      // The scheduler's time stands still after the clock is set back, and a chart's must rise.
      if (sample.at() < figures.at() && deservesPlace(sample, kept, figures.at())) {
        kept.add(sample);
      }
    }
    kept.add((before.isEmpty() ? UsageSample.NONE : before.getLast()).next(figures));
    samples = kept;
  }

  List<UsageSample> last(long spanMillis) {
    List<UsageSample> all = samples;
    return all.stream().filter(sample -> all.getLast().at() - sample.at() <= spanMillis).toList();
  }

  private static boolean deservesPlace(UsageSample sample, List<UsageSample> earlier, long now) {
    for (Band band : BANDS) {
      if (now - sample.at() <= band.ageMillis()) {
        return earlier.isEmpty()
            || earlier.getLast().at() / band.slotMillis() != sample.at() / band.slotMillis();
      }
    }
    return false;
  }
}
