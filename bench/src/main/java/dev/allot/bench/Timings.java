package dev.allot.bench;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** Clocks, medians and quantiles. */
public final class Timings {
  private Timings() {}

  /** The first {@code warmUps} results are dropped. */
  public static double median(int warmUps, int runs, DoubleSupplier measurement) {
    double[] results = new double[warmUps + runs];
    Arrays.setAll(results, _ -> measurement.getAsDouble());
    return quantile(Arrays.stream(results).skip(warmUps), 0.5);
  }

  public static double medianMillis(int warmUps, int runs, Runnable work) {
    return median(warmUps, runs, () -> millisOf(work));
  }

  public static double quantile(DoubleStream figures, double fraction) {
    double[] sorted = figures.sorted().toArray();
    return sorted[Math.min(sorted.length - 1, (int) (fraction * sorted.length))];
  }

  public static double millisOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return millisSince(start);
  }

  public static double millisSince(long nanoTime) {
    return (double) (System.nanoTime() - nanoTime) / 1e6;
  }
}
