package dev.allot.api.metrics;

import dev.allot.api.format.Value;
import dev.allot.core.Millis;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One request's readings, which may still be under way. All formatting happens on the thread that
 * asks for a result.
 */
public record Scrape(List<CompletableFuture<Metrics>> readings) {
  public static final String TIMEOUT = "timeout";

  /** The value of a {@value #TIMEOUT} parameter, in milliseconds. */
  public static long timeout(@Nullable String text) {
    return text == null ? Millis.NEVER : Value.of(TIMEOUT, text).duration();
  }

  public Exposition prometheus() {
    Exposition exposition = new Exposition();
    readings.forEach(reading -> result(reading).addTo(exposition));
    return exposition;
  }

  /** Leaves out the keys of any reading that is not ready in time, as Mesos does. */
  public SortedMap<String, Number> snapshot(long timeoutMillis) {
    CompletableFuture.allOf(readings.toArray(CompletableFuture<?>[]::new))
        .orTimeout(timeoutMillis, TimeUnit.MILLISECONDS)
        .exceptionally(_ -> null)
        .join();
    MesosSnapshot snapshot = new MesosSnapshot();
    SystemKeys.addTo(snapshot);
    readings.stream()
        .filter(CompletableFuture::isDone)
        .forEach(reading -> result(reading).addTo(snapshot));
    return snapshot.values();
  }

  private static Metrics result(CompletableFuture<Metrics> reading) {
    try {
      return reading.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
