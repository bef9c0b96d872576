package dev.allot.server.loop;

import dev.allot.api.wire.Forecast;
import dev.allot.core.Rehearsal;
import dev.allot.core.view.DryRun;
import dev.allot.server.support.Waits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Runs dry runs off the loop, one at a time, since each holds a copy of the whole cluster. */
public final class Rehearsals implements AutoCloseable {
  private final Loop loop;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("allot-rehearsal").daemon().factory());

  public Rehearsals(Loop loop) {
    this.loop = loop;
  }

  public Forecast forecast(Function<Rehearsal, DryRun> command) {
    return Forecast.of(
        Waits.result(
            CompletableFuture.supplyAsync(
                () -> command.apply(loop.read(batch -> batch.scheduler().rehearsal(batch.now()))),
                thread)));
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
