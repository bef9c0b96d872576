package dev.allot.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.job.TaskCounts;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  @Test
  void showsEndedRunningAndWaitingTasksInProportion() {
    assertThat(ProgressBar.line(new TaskCounts(4, 1, 2, 1, 0, 0), 8))
        .isEqualTo("[#########===............] 3/8  1 running, 4 pending, 2 succeeded, 1 failed");
  }

  @Test
  void isFullOnlyAtTheEnd() {
    assertThat(ProgressBar.line(new TaskCounts(0, 1, 999_999, 0, 0, 0), 1_000_000)).contains("#=]");
  }
}
