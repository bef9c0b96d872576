package dev.allot.server.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.web.UsageSample;
import dev.allot.core.Millis;
import dev.allot.core.Scheduler;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecentUsageTest {
  private final Scheduler scheduler = new Scheduler();
  private final RecentUsage usage = new RecentUsage();

  @Test
  void aDayIsKeptInAFewHundredSamples() {
    long end = 25 * Millis.HOUR;
    for (long now = 0; now <= end; now += RecentUsage.FINEST_MILLIS) {
      usage.add(scheduler.figures(now));
    }

    assertThat(times(10 * Millis.MINUTE)).hasSize(301);
    assertThat(times(Millis.HOUR)).hasSize(301 + 150);
    assertThat(times(Millis.NEVER))
        .hasSize(301 + 150 + 276)
        .isSorted()
        .startsWith(end - Millis.DAY);
  }

  @Test
  void timesStillRiseAfterTheClockIsSetBack() {
    List.of(1000L, 3000L, 5000L, 3000L, 4000L).forEach(now -> usage.add(scheduler.figures(now)));

    assertThat(times(Millis.HOUR)).containsExactly(1000L, 3000L, 5000L);
  }

  private List<Long> times(long spanMillis) {
    return usage.last(spanMillis).stream().map(UsageSample::at).toList();
  }
}
