package dev.allot.api.metrics;

import dev.allot.api.wire.Json;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Exemplars;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Things with labels, such as the queues. Each metric that is added is a column: one series for
 * every row. Labels are built and sorted once, and shared by all columns.
 *
 * <p>Names are given without {@code allot_}, and counters without {@code _total}.
 */
public final class Rows<T> {
  private static final String PREFIX = "allot_";

  /** A part of a row, such as one queue's tasks in one state. */
  public record Part<T, K>(T of, K key) {}

  /**
   * Durations that were observed.
   *
   * @param counts one for each bound, not cumulative, then one for the rest
   */
  public record Distribution(List<Long> counts, double sumSeconds) {}

  record Row<T>(T subject, Labels labels) {}

  private final Consumer<MetricSnapshot> families;
  private final List<Row<T>> rows;

  Rows(Consumer<MetricSnapshot> families, List<Row<T>> rows) {
    this.families = families;
    this.rows = new ArrayList<>(rows);
    this.rows.sort(Comparator.comparing(Row::labels));
  }

  /** Splits each row by a label that has a constant's name. */
  public <K extends Enum<K>> Rows<Part<T, K>> by(String label, Collection<K> keys) {
    return by(_ -> keys, key -> Labels.of(label, Json.name(key)));
  }

  public <K> Rows<Part<T, K>> by(Function<T, Collection<K>> keys, Function<K, Labels> labels) {
    Map<K, Labels> known = new HashMap<>();
    List<Row<Part<T, K>>> parts = new ArrayList<>();
    for (Row<T> row : rows) {
      for (K key : keys.apply(row.subject())) {
        Labels all = row.labels().merge(known.computeIfAbsent(key, labels));
        parts.add(new Row<>(new Part<>(row.subject(), key), all));
      }
    }
    return new Rows<>(families, parts);
  }

  public ResourceRows<T> byResource(Function<T, Collection<String>> resources) {
    return new ResourceRows<>(by(resources, name -> Labels.of("resource", name)));
  }

  public void gauge(String name, String help, ToDoubleFunction<T> value) {
    families.accept(
        new GaugeSnapshot(
            metadata(name, help),
            map(
                row ->
                    new GaugeDataPointSnapshot(
                        value.applyAsDouble(row.subject()), row.labels(), null))));
  }

  public void counter(String name, String help, ToDoubleFunction<T> value) {
    families.accept(
        new CounterSnapshot(
            metadata(name, help),
            map(
                row ->
                    new CounterDataPointSnapshot(
                        value.applyAsDouble(row.subject()), row.labels(), null, 0))));
  }

  /** A series of 1 for each row, named {@code …_info}, that only carries further labels. */
  public void info(String name, String help, Function<T, Labels> labels) {
    families.accept(
        new InfoSnapshot(
            metadata(name, help),
            map(
                row ->
                    new InfoSnapshot.InfoDataPointSnapshot(
                        row.labels().merge(labels.apply(row.subject()))))));
  }

  public void histogram(
      String name, String help, List<Double> boundsSeconds, Function<T, Distribution> value) {
    List<Double> bounds = new ArrayList<>(boundsSeconds);
    bounds.add(Double.POSITIVE_INFINITY);
    families.accept(
        new HistogramSnapshot(
            metadata(name, help),
            map(
                row -> {
                  Distribution seen = value.apply(row.subject());
                  return new HistogramDataPointSnapshot(
                      ClassicHistogramBuckets.of(bounds, seen.counts()),
                      seen.sumSeconds(),
                      row.labels(),
                      Exemplars.EMPTY,
                      0);
                })));
  }

  Rows<T> where(Predicate<T> wanted) {
    return new Rows<>(families, rows.stream().filter(row -> wanted.test(row.subject())).toList());
  }

  private <P> List<P> map(Function<Row<T>, P> point) {
    return rows.stream().map(point).toList();
  }

  private static MetricMetadata metadata(String name, String help) {
    return new MetricMetadata(PREFIX + name, help);
  }
}
