package dev.allot.api.web;

import dev.allot.api.wire.UsageHistory;
import dev.allot.core.figures.Figures;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Units;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every queue's use and entitlements at one instant. Hundreds are kept, so a sample shares with the
 * one before it whatever has not changed.
 */
public final class UsageSample {
  private enum Measure {
    USE,
    WAITING,
    GUARANTEE,
    FAIR_SHARE,
    LIMIT
  }

  private static final List<Measure> MEASURES = List.of(Measure.values());

  /** Comes before the first sample. */
  public static final UsageSample NONE = new UsageSample(0, List.of(), Map.of(), new float[0][]);

  private final long at;
  private final List<String> resources;
  private final Map<String, Integer> rowOfQueue;

  /** A row has every measure of the first resource, then of the second, and so on. */
  private final float[][] rows;

  private UsageSample(
      long at, List<String> resources, Map<String, Integer> rowOfQueue, float[][] rows) {
    this.at = at;
    this.resources = resources;
    this.rowOfQueue = rowOfQueue;
    this.rows = rows;
  }

  /** The sample that follows this one. It has the resources that some node has. */
  public UsageSample next(Figures figures) {
    List<String> names = List.copyOf(figures.capacity().names());
    Map<String, Integer> index = new HashMap<>();
    float[][] fresh = new float[figures.queues().size()][];
    for (int i = 0; i < fresh.length; i++) {
      QueueFigures queue = figures.queues().get(i);
      float[] row = rowOf(queue, names, figures);
      fresh[i] = i < rows.length && Arrays.equals(row, rows[i]) ? rows[i] : row;
      index.put(queue.path(), i);
    }
    return new UsageSample(
        figures.at(), names, index.equals(rowOfQueue) ? rowOfQueue : index, fresh);
  }

  public long at() {
    return at;
  }

  public List<String> resources() {
    return resources;
  }

  public Collection<String> queues() {
    return rowOfQueue.keySet();
  }

  /** The largest part of the cluster that a queue uses of any resource. */
  public double dominantShare(String queue) {
    double share = 0;
    for (String resource : resources) {
      Float use = get(queue, resource, Measure.USE);
      Float capacity = get(QueueConfig.ROOT, resource, Measure.LIMIT);
      if (use != null && capacity != null) {
        share = Math.max(share, use / capacity);
      }
    }
    return share;
  }

  public static UsageHistory history(
      List<UsageSample> samples, String resource, List<String> queues) {
    return new UsageHistory(
        resource,
        samples.stream().map(sample -> Instant.ofEpochMilli(sample.at)).toList(),
        queues.stream().map(queue -> track(samples, queue, resource)).toList());
  }

  private static UsageHistory.Track track(
      List<UsageSample> samples, String queue, String resource) {
    return new UsageHistory.Track(
        queue,
        series(samples, queue, resource, Measure.USE),
        series(samples, queue, resource, Measure.WAITING),
        series(samples, queue, resource, Measure.GUARANTEE),
        series(samples, queue, resource, Measure.FAIR_SHARE),
        series(samples, queue, resource, Measure.LIMIT));
  }

  private static List<@Nullable Float> series(
      List<UsageSample> samples, String queue, String resource, Measure measure) {
    List<@Nullable Float> series = new ArrayList<>(samples.size());
    samples.forEach(sample -> series.add(sample.get(queue, resource, measure)));
    return series;
  }

  private @Nullable Float get(String queue, String resource, Measure measure) {
    Integer row = rowOfQueue.get(queue);
    int column = resources.indexOf(resource);
    if (row == null || column < 0) {
      return null;
    }
    float value = rows[row][column * MEASURES.size() + MEASURES.indexOf(measure)];
    return Float.isNaN(value) ? null : value;
  }

  private static float[] rowOf(QueueFigures queue, List<String> resources, Figures figures) {
    Map<String, Long> limits =
        queue.path().equals(QueueConfig.ROOT) ? figures.capacity().amounts() : queue.limit();
    QueueFigures.Gauges now = queue.now();
    float[] row = new float[resources.size() * MEASURES.size()];
    int column = 0;
    for (String resource : resources) {
      Long limit = limits.get(resource);
      for (Measure measure : MEASURES) {
        double amount =
            switch (measure) {
              case USE -> now.running().resources().get(resource);
              case WAITING ->
                  Units.saturatedSum(
                      now.waiting().resources().get(resource),
                      now.held().resources().get(resource));
              case GUARANTEE -> queue.guarantee().get(resource);
              case FAIR_SHARE -> queue.fairShare().get(resource);
              case LIMIT -> limit == null ? Double.NaN : limit.doubleValue();
            };
        row[column++] = (float) Units.toWhole(resource, amount);
      }
    }
    return row;
  }
}
