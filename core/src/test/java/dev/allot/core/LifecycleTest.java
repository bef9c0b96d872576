package dev.allot.core;

import static dev.allot.core.TestCluster.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.JobState;
import dev.allot.core.job.Outcome;
import dev.allot.core.job.StopCause;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.view.AttemptView;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LifecycleTest {
  private final TestCluster cluster =
      new TestCluster().node("n", 2).queues(Map.of("a", QueueSpec.PLAIN));

  @Test
  void retriesBackOffLongerEachTimeAndThenTheJobFails() {
    long job = cluster.submit(job("a", 1).retries(2).retryBackoff(10 * Millis.SECOND));
    cluster.exit(job, 0, 1);
    cluster.at(15).exit(job, 0, 1);
    cluster.at(60).exit(job, 0, 1);

    assertThat(cluster.events(Event.Started.class))
        .extracting(Event::at)
        .containsExactly(0L, 10_000L, 35_000L);
    assertThat(endOf(job))
        .isEqualTo(
            new Event.JobEnded(60_000, job, JobState.FAILED, new TaskCounts(0, 0, 0, 1, 0, 0)));
  }

  @Test
  void aTaskAtItsTimeLimitIsStoppedAndFailsWhateverItsExitCode() {
    long job = cluster.submit(job("a", 1).timeLimit(Millis.MINUTE).grace(Millis.MINUTE));
    cluster.at(70).exit(job, 0, 0);

    assertThat(cluster.events(Event.Stopping.class))
        .containsExactly(
            new Event.Stopping(
                60_000, new AttemptId(job, 0, 1), "n", 120_000, StopCause.TIME_LIMIT));
    assertThat(cluster.events(Event.Ended.class).getFirst().detail())
        .isEqualTo("reached its time limit of 1m");
    assertThat(endOf(job).state()).isEqualTo(JobState.FAILED);
  }

  @Test
  void aVictimKeepsItsPlaceInLineAndItsRetries() {
    long victim = cluster.submit(job("a", 2));
    long later = cluster.at(1).submit(job("a", 2));
    long high = cluster.at(10).submit(job("a", 2).priority(1));
    cluster.at(12).exit(victim, 0, 0);
    cluster.exit(high, 0, 0);

    assertThat(cluster.events(Event.Ended.class).getFirst())
        .extracting(Event.Ended::outcome, Event.Ended::lostMillis)
        .containsExactly(Outcome.PREEMPTED, 12_000L);
    assertThat(cluster.tasks(victim).running()).isEqualTo(1);
    assertThat(cluster.tasks(later).pending()).isEqualTo(1);
  }

  @Test
  void aCheckpointDuringTheNoticeSavesTheWork() {
    long victim = cluster.submit(job("a", 2));
    cluster.at(100).submit(job("a", 2).priority(1));
    cluster.at(105).scheduler.checkpointed(105_000, new AttemptId(victim, 0, 1), 104_000);
    cluster.exit(victim, 0, 143);

    assertThat(cluster.events(Event.Ended.class).getFirst().lostMillis()).isEqualTo(1_000);
  }

  @Test
  void aVictimThatEndedBeforeItsSignalKeepsItsOwnOutcome() {
    long victim = cluster.submit(job("a", 2));
    cluster.at(10).submit(job("a", 2).priority(1));
    cluster.scheduler.attemptEnded(
        10_000, new AttemptId(victim, 0, 1), new Exit(0, false, 9_000, ""));
    cluster.settle();

    assertThat(endOf(victim).state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aVictimThatIsNotToBeQueuedAgainFailsItsJob() {
    long victim = cluster.submit(job("a", 2).requeue(false));
    cluster.submit(job("a", 2).priority(1));
    cluster.exit(victim, 0, 143);

    assertThat(endOf(victim))
        .extracting(Event.JobEnded::state, Event.JobEnded::tasks)
        .containsExactly(JobState.FAILED, new TaskCounts(0, 0, 0, 0, 0, 1));
  }

  @Test
  void aCancelledVictimEndsAsCancelled() {
    long victim = cluster.submit(job("a", 1).count(5));
    cluster.submit(job("a", 2).priority(1));
    cluster.cancel(victim);
    cluster.exit(victim, 0, 143);
    cluster.exit(victim, 1, 143);

    assertThat(cluster.events(Event.Ended.class))
        .extracting(Event.Ended::outcome)
        .containsOnly(Outcome.CANCELLED);
    assertThat(endOf(victim).tasks()).isEqualTo(new TaskCounts(0, 0, 0, 0, 5, 0));
  }

  @Test
  void whenOneMemberFailsTheWholeGangRestartsForOneRetry() {
    long gang = cluster.submit(job("a", 1).count(2).gang(true).retries(1).retryBackoff(0));
    cluster.exit(gang, 1, 1);
    assertThat(cluster.events(Event.Stopping.class))
        .extracting(Event.Stopping::cause)
        .containsExactly(StopCause.GANG_BROKEN);
    cluster.exit(gang, 0, 143);

    assertThat(cluster.scheduler.attemptsOf(gang))
        .extracting(AttemptView::id)
        .containsExactly(new AttemptId(gang, 0, 2), new AttemptId(gang, 1, 2));
    assertThat(cluster.scheduler.attemptsOf(gang).getFirst().gangNodes()).containsExactly("n", "n");
  }

  @Test
  void aRepeatedReportCountsOnce() {
    long job = cluster.submit(job("a", 1).retries(5).retryBackoff(0));
    cluster.exit(job, 0, 1);
    cluster.scheduler.attemptEnded(0, new AttemptId(job, 0, 1), new Exit(1, false, 0, ""));

    assertThat(cluster.settle().events(Event.Ended.class)).hasSize(1);
  }

  @Test
  void aClockThatStepsBackMovesNoEventBack() {
    cluster.at(100).scheduler.submit(5, job("a", 1).build());

    assertThat(cluster.settle().events(Event.Submitted.class))
        .extracting(Event::at)
        .containsExactly(100_000L);
  }

  private Event.JobEnded endOf(long job) {
    return cluster.events(Event.JobEnded.class).stream()
        .filter(ended -> ended.job() == job)
        .findFirst()
        .orElseThrow();
  }
}
