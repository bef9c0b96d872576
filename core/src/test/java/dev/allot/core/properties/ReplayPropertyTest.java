package dev.allot.core.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.Scheduler;
import dev.allot.core.cluster.Snapshot;
import dev.allot.core.event.Event;
import dev.allot.core.explain.Finding;
import dev.allot.core.explain.Pause;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.JobState;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.JobView;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReplayPropertyTest {
  @Test
  void replayingTheEventsRebuildsTheSameState() {
    RandomCluster.seeds(120)
        .forEach(
            seed ->
                RandomCluster.run(
                    seed,
                    new RandomCluster.Watcher() {
                      private final Scheduler fromTheStart = new Scheduler();
                      private Scheduler fromLastSnapshot = new Scheduler();

                      @Override
                      public void committed(List<Event> events, Set<String> unreachable) {
                        events.forEach(fromTheStart::replay);
                        events.forEach(fromLastSnapshot::replay);
                      }

                      @Override
                      public void settled(Scheduler scheduler, long now) {
                        Snapshot snapshot = scheduler.snapshot();
                        assertThat(stateAt(now, fromTheStart)).isEqualTo(snapshot.state());
                        assertThat(stateAt(now, fromLastSnapshot)).isEqualTo(snapshot.state());
                        fromLastSnapshot = Scheduler.restore(snapshot);
                        assertThat(fromLastSnapshot.snapshot()).isEqualTo(snapshot);
                      }
                    }));
  }

  @Test
  void aSchedulerThatOnlyReplaysLetsGoOfEndedJobs() {
    Scheduler standby = new Scheduler();
    WeakReference<JobSpec> first = null;
    for (long job = 1; job <= 2000; job++) {
      JobSpec spec = JobSpec.builder("j").resources(Resources.of(Resources.CPU, 1000)).build();
      first = job == 1 ? new WeakReference<>(spec) : first;
      standby.replay(new Event.Submitted(0, job, spec));
      standby.replay(new Event.CancelRequested(0, job, null));
      standby.replay(
          new Event.JobEnded(0, job, JobState.CANCELLED, new TaskCounts(0, 0, 0, 0, 1, 0)));
    }

    System.gc();

    assertThat(first.get()).isNull();
    assertThat(standby.jobs()).isEmpty();
  }

  @Test
  void askingWhyAndRehearsingChangeNoDecision() {
    RandomCluster.seeds(40)
        .forEach(
            seed ->
                assertThat(eventsOf(seed, true))
                    .as("seed %d", seed)
                    .isEqualTo(eventsOf(seed, false)));
  }

  private static Snapshot.State stateAt(long now, Scheduler scheduler) {
    scheduler.figures(now);
    return scheduler.snapshot().state();
  }

  private static List<Event> eventsOf(long seed, boolean curious) {
    List<Event> all = new ArrayList<>();
    RandomCluster.run(
        seed,
        new RandomCluster.Watcher() {
          @Override
          public void committed(List<Event> events, Set<String> unreachable) {
            all.addAll(events);
          }

          @Override
          public void settled(Scheduler scheduler, long now) {
            if (curious) {
              for (JobView job : scheduler.jobs()) {
                List<Finding> blockers =
                    scheduler.explain(now, job.id()).orElseThrow().blockers().stream()
                        .filter(finding -> !(finding instanceof Pause.SilentNode))
                        .toList();
                assertThat(blockers.isEmpty())
                    .as("blockers of %s: %s", job, blockers)
                    .isEqualTo(job.tasks().pending() == 0 || job.cancelling());
              }
              assertThat(
                      scheduler.rehearsal(now).configure(scheduler.queueConfig(), true).victims())
                  .isEmpty();
            }
          }
        });
    return all;
  }
}
