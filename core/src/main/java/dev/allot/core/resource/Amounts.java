package dev.allot.core.resource;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** A mutable vector over {@link Dimensions}. It is zero beyond its size, and may be negative. */
public final class Amounts {
  private static final long[] EMPTY = {};

  private long[] values = EMPTY;

  public static Amounts of(int size, IntToLongFunction amount) {
    Amounts amounts = new Amounts();
    amounts.values = new long[size];
    for (int d = 0; d < size; d++) {
      amounts.values[d] = amount.applyAsLong(d);
    }
    return amounts;
  }

  public int size() {
    return values.length;
  }

  public long get(int dimension) {
    return dimension < values.length ? values[dimension] : 0;
  }

  public void set(int dimension, long amount) {
    grow(dimension + 1);
    values[dimension] = amount;
  }

  public void add(Amounts other, long times) {
    grow(other.size());
    for (int d = 0; d < other.size(); d++) {
      values[d] += other.values[d] * times;
    }
  }

  public Amounts times(long factor) {
    Amounts product = new Amounts();
    product.add(this, factor);
    return product;
  }

  public Amounts copy() {
    Amounts copy = new Amounts();
    copy.values = values.clone();
    return copy;
  }

  public boolean holds(Amounts request) {
    for (int d = 0; d < request.size(); d++) {
      if (isShortOf(request, d)) {
        return false;
      }
    }
    return true;
  }

  public boolean isShortOf(Amounts request, int dimension) {
    return request.get(dimension) > 0 && get(dimension) < request.get(dimension);
  }

  /** How many times the request fits. */
  public int slots(Amounts request) {
    long slots = Integer.MAX_VALUE;
    for (int d = 0; d < request.size(); d++) {
      if (request.values[d] > 0) {
        slots = Math.min(slots, Math.max(0, get(d)) / request.values[d]);
      }
    }
    return (int) slots;
  }

  /** The largest fraction that {@code part} has of any resource here. */
  public double dominantShareOf(IntToLongFunction part) {
    double share = 0;
    for (int d = 0; d < values.length; d++) {
      if (values[d] > 0) {
        share = Math.max(share, (double) part.applyAsLong(d) / values[d]);
      }
    }
    return share;
  }

  public double dominantShareOf(Amounts part) {
    double share = 0;
    for (int d = 0; d < Math.min(values.length, part.values.length); d++) {
      if (values[d] > 0) {
        share = Math.max(share, (double) part.values[d] / values[d]);
      }
    }
    return share;
  }

  private void grow(int size) {
    if (values.length < size) {
      values = Arrays.copyOf(values, size);
    }
  }
}
