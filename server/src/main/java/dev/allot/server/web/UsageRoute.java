package dev.allot.server.web;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Value;
import dev.allot.api.web.UsageSample;
import dev.allot.core.Millis;
import dev.allot.core.figures.Figures;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import dev.allot.server.loop.Stopped;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Samples the queues whether or not anybody is looking, so that charts are full on arrival. */
public final class UsageRoute implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(UsageRoute.class);
  private static final int MOST_QUEUES = 16;
  private static final long DEFAULT_SPAN = 10 * Millis.MINUTE;

  private static final int FEW_QUEUES = 100;
  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** On a large cluster, sampling holds the loop for at most one part in so many. */
  private static final int REST_PER_WORK = 200;

  private final Loop loop;
  private long nextNanos = System.nanoTime();
  private final RecentUsage usage = new RecentUsage();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("allot-usage").daemon().factory());

  @SuppressWarnings("FutureReturnValueIgnored") // Sampling throws nothing.
  public UsageRoute(Loop loop) {
    this.loop = loop;
    thread.scheduleWithFixedDelay(
        this::sample, 0, RecentUsage.FINEST_MILLIS, TimeUnit.MILLISECONDS);
  }

  public void addTo(Routes routes) {
    routes.get(
        Audience.USERS, Routes.API + "/queues/history", this::reply, "resource", "queues", "span");
  }

  @Override
  public void close() {
    thread.close();
  }

  private Figures timedFigures(Batch batch) {
    long start = System.nanoTime();
    Figures figures = batch.scheduler().figures(batch.now());
    long rest = Math.min(REST_PER_WORK * (System.nanoTime() - start), LONGEST_REST_NANOS);
    nextNanos = start + (figures.queues().size() > FEW_QUEUES ? rest : 0);
    return figures;
  }

  private void sample() {
    try {
      if (System.nanoTime() - nextNanos >= 0) {
        usage.add(loop.read(this::timedFigures));
      }
    } catch (Stopped e) {
      thread.shutdown();
    } catch (RuntimeException e) {
      LOG.error("The queues could not be sampled", e);
    }
  }

  private void reply(Call call) {
    List<String> queues =
        List.of(Objects.requireNonNullElse(call.text("queues"), QueueConfig.ROOT).split(",", -1));
    if (queues.size() > MOST_QUEUES) {
      throw new InputException("queues", 0, "names more than " + MOST_QUEUES + " queues");
    }
    String span = call.text("span");
    List<UsageSample> samples =
        usage.last(span == null ? DEFAULT_SPAN : Value.of("span", span).duration());
    call.reply(
        UsageSample.history(
            samples, Objects.requireNonNullElse(call.text("resource"), Resources.CPU), queues));
  }
}
