package dev.allot.bench;

import java.util.Collection;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/** A bound on Allot's figure: a plain one, or a multiple of the best peer's figure. */
public record Target(boolean isFloor, double bound, boolean isRelative) {
  public static Target atLeast(double figure) {
    return new Target(true, figure, false);
  }

  public static Target atMost(double figure) {
    return new Target(false, figure, false);
  }

  public static Target atLeastTimes(double ratio) {
    return new Target(true, ratio, true);
  }

  public static Target atMostTimes(double ratio) {
    return new Target(false, ratio, true);
  }

  OptionalDouble best(Collection<Double> peers) {
    DoubleStream figures = peers.stream().mapToDouble(figure -> figure);
    return isFloor ? figures.max() : figures.min();
  }

  boolean isMet(double allot, OptionalDouble bestPeer) {
    double limit = isRelative ? bound * bestPeer.orElseThrow() : bound;
    return isFloor ? allot >= limit : allot <= limit;
  }

  @Override
  public String toString() {
    return (isFloor ? ">= " : "<= ") + Row.number(bound) + (isRelative ? "x" : "");
  }
}
