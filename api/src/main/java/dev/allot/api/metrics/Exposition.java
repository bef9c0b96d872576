package dev.allot.api.metrics;

import dev.allot.core.Millis;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Collects Prometheus metric families, and writes them in the text format. */
public final class Exposition {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final List<MetricSnapshot> families = new ArrayList<>();

  public static double seconds(long millis) {
    return (double) millis / (double) Millis.SECOND;
  }

  /** For metrics with one series and no label. */
  public <T> Rows<T> of(T only) {
    return of(List.of(only), _ -> Labels.EMPTY);
  }

  public <T> Rows<T> of(Collection<T> subjects, Function<T, Labels> labels) {
    return new Rows<>(
        families::add,
        subjects.stream().map(each -> new Rows.Row<>(each, labels.apply(each))).toList());
  }

  public void writeTo(OutputStream out) throws IOException {
    // Every name is a constant and needs no escaping, so the writer is spared the search for one.
    PrometheusTextFormatWriter.create()
        .write(out, new MetricSnapshots(families), EscapingScheme.ALLOW_UTF8);
  }
}
