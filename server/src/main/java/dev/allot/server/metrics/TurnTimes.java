package dev.allot.server.metrics;

import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.api.metrics.Metrics;
import dev.allot.core.Scheduler;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Participant;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Times the turns of the loop in this process. It must be the first participant, so that the
 * others' work falls within the times.
 */
public final class TurnTimes implements Participant, Metrics {
  private final long startedAt = System.currentTimeMillis();
  private final Latency scheduling = new Latency();
  private final Latency committing = new Latency();
  private final AtomicLong rollbacks = new AtomicLong();
  private long phaseBegan;

  @Override
  public void gather(Batch batch) {
    phaseBegan = System.nanoTime();
  }

  @Override
  public void beforeCommit(Batch batch) {
    endPhase(scheduling);
  }

  @Override
  public void committed(Batch batch) {
    endPhase(committing);
  }

  @Override
  public void rolledBack(Scheduler restored, RuntimeException cause) {
    rollbacks.incrementAndGet();
  }

  @Override
  public void addTo(Exposition out) {
    out.of(scheduling)
        .histogram(
            "schedule_duration_seconds",
            "Taking in a batch of commands and running a pass.",
            Latency.BOUNDS_SECONDS,
            Latency::distribution);
    out.of(committing)
        .histogram(
            "commit_duration_seconds",
            "Making a batch durable.",
            Latency.BOUNDS_SECONDS,
            Latency::distribution);
    out.of(rollbacks)
        .counter("rollbacks", "Batches that failed and were undone.", AtomicLong::doubleValue);
    out.of(startedAt)
        .gauge(
            "server_start_time_seconds",
            "When the server started, since 1970.",
            Exposition::seconds);
  }

  @Override
  public void addTo(MesosSnapshot snapshot) {
    snapshot.put("master/uptime_secs", Exposition.seconds(System.currentTimeMillis() - startedAt));
    // Only the server that holds the store's lock gets as far as to answer.
    snapshot.put("master/elected", 1);
    snapshot.put("allocator/mesos/allocation_runs", scheduling.count());
    scheduling.addTo(snapshot, "allocator/mesos/allocation_run_ms");
    committing.addTo(snapshot, "registrar/state_store_ms");
  }

  private void endPhase(Latency phase) {
    long now = System.nanoTime();
    phase.record(now - phaseBegan);
    phaseBegan = now;
  }
}
