package dev.allot.bench;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** Repeats a measurement and prints its median. */
final class Timings {
  private Timings() {}

  /** The first {@code warmUps} results are dropped. */
  static double median(int warmUps, int runs, DoubleSupplier measurement) {
    double[] results = new double[warmUps + runs];
    Arrays.setAll(results, _ -> measurement.getAsDouble());
    Arrays.sort(results, warmUps, results.length);
    return results[warmUps + runs / 2];
  }

  static double millisOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  static void print(String measure, double value, String unit) {
    System.out.printf(Locale.ROOT, "%-64s %,12.1f %s%n", measure, value, unit);
  }
}
