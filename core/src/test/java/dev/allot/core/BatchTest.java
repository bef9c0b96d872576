package dev.allot.core;

import static dev.allot.core.TestCluster.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.event.Event;
import dev.allot.core.explain.Pause;
import dev.allot.core.job.Dependency;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.job.TaskRange;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchTest {
  private final TestCluster cluster = new TestCluster().node("n", 4);
  private final Scheduler scheduler = cluster.scheduler;

  @ParameterizedTest
  @CsvSource({
    "SUCCESS,0,true",
    "SUCCESS,1,false",
    "FAILURE,0,false",
    "FAILURE,1,true",
    "EITHER,0,true",
    "EITHER,1,true"
  })
  void aJobFollowsTheEndThatItNamesOrIsCancelled(Dependency.On on, int exitCode, boolean runs) {
    long first = cluster.submit(job("default", 1));
    long second = cluster.submit(after(first, on));
    assertThat(cluster.why(second).blockers()).containsExactly(new Pause.AfterJob(first, on));
    assertThat(scheduler.figures(0).root().now().demand()).isEqualTo(TestCluster.cpus(1));

    cluster.exit(first, 0, exitCode);
    JobState end = exitCode == 0 ? JobState.SUCCEEDED : JobState.FAILED;
    long late = scheduler.submit(0, after(first, on).build(), _ -> end).job();
    cluster.settle();

    assertThat(scheduler.attemptsOf(second)).hasSize(runs ? 1 : 0);
    assertThat(scheduler.attemptsOf(late)).hasSize(runs ? 1 : 0);
    assertThat(cluster.events(Event.CancelRequested.class)).hasSize(runs ? 0 : 2);
  }

  @Test
  void aFailureCancelsAChainOfAnyLengthAndSaysWhy() {
    long last = cluster.submit(job("default", 1));
    for (int link = 0; link < 20_000; link++) {
      last = scheduler.submit(0, after(last, Dependency.On.SUCCESS).build()).job();
    }

    cluster.exit(1, 0, 1);

    assertThat(scheduler.jobs()).isEmpty();
    assertThat(cluster.events(Event.CancelRequested.class).getFirst().cause())
        .isEqualTo("it was to follow the success of job 1, which failed");
  }

  @Test
  void aJobCannotFollowItselfOrALaterOne() {
    assertThatThrownBy(() -> cluster.submit(after(1, Dependency.On.EITHER)))
        .hasMessageContaining("no cycle");
  }

  @Test
  void anArrayRunsNoMoreThanItsCapOfOnlyTheTasksNamed() {
    long array =
        cluster.submit(
            job("default", 1)
                .count(10)
                .only(List.of(new TaskRange(2, 4), new TaskRange(7, 8)))
                .maxRunning(2));
    assertThat(cluster.why(array).blockers()).containsExactly(new Pause.MaxRunning(1, 2));

    List.of(3, 7, 2).forEach(task -> cluster.exit(array, task, 0));

    assertThat(cluster.events(Event.Started.class))
        .extracting(started -> started.attempt().task())
        .containsExactly(2, 3, 7);
    assertThat(cluster.events(Event.JobEnded.class))
        .containsExactly(
            new Event.JobEnded(0, array, JobState.SUCCEEDED, new TaskCounts(0, 0, 3, 0, 0, 0)));
  }

  @Test
  void aHoldStopsNewStartsAndARaisedPriorityTakesEffectAtOnce() {
    long array = cluster.submit(job("default", 4).count(3));
    long other = cluster.submit(job("default", 4));
    scheduler.setHold(0, array, true);
    cluster.exit(array, 0, 0);
    assertThat(scheduler.attemptsOf(other)).hasSize(1);
    assertThat(cluster.why(array).blockers()).containsExactly(new Pause.OnHold(array));

    scheduler.setHold(0, array, false);
    scheduler.setPriority(0, array, 1);

    assertThat(cluster.settle().events(Event.Preempting.class))
        .extracting(Event.Preempting::forJob)
        .containsExactly(array);
    assertThatThrownBy(() -> scheduler.setPriority(0, other, 2))
        .hasMessageContaining("no waiting task");
  }

  @Test
  void aFewSecondsOfPastUseCountUnderALongHalfLife() {
    QueueSpec top =
        new QueueSpec(Map.of(), Map.of(), 1, null, 7 * Millis.DAY, null, PreemptionSpec.INHERIT);
    scheduler.configure(
        0, new QueueConfig(top, Map.of("a", QueueSpec.PLAIN, "b", QueueSpec.PLAIN)), false);
    long used = cluster.submit(job("a", 4).count(2));
    long unused = cluster.submit(job("b", 4));

    cluster.at(5).exit(used, 0, 0);

    assertThat(scheduler.attemptsOf(unused)).hasSize(1);
  }

  private static JobSpec.Builder after(long job, Dependency.On on) {
    return job("default", 1).after(List.of(new Dependency(job, on)));
  }
}
