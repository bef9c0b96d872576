package dev.allot.api.metrics;

import dev.allot.core.resource.Units;

/** Numbers in the units of Mesos and YARN: cores, devices and mebibytes. */
final class Readings {
  private static final double MEBIBYTE = 1 << 20;

  private Readings() {}

  static Number amount(String resource, long amount) {
    return ofWhole(resource, Units.toWhole(resource, (double) amount));
  }

  /** From cores, devices or bytes, or from any of them multiplied by time. */
  static Number ofWhole(String resource, double whole) {
    return plain(Units.isBytes(resource) ? whole / MEBIBYTE : whole);
  }

  /** Whole numbers get no decimal point, since collectors of YARN's metrics expect integers. */
  static Number plain(double value) {
    long whole = (long) value;
    if (value - (double) whole == 0) {
      return whole;
    }
    return value;
  }
}
