package dev.allot.cli.imports;

import dev.allot.api.format.Amounts;
import dev.allot.core.quota.Quantity;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A queue's minimum and maximum, brought within Allot's rules for guarantees and limits. */
final class Quota {
  private final Element queue;
  private final Notes notes;
  private final List<Quota> children = new ArrayList<>();
  private final Map<String, Long> guarantee = new TreeMap<>();
  private final Map<String, Quantity> limit = new TreeMap<>();

  Quota(Element queue, Notes notes) {
    this.queue = queue;
    this.notes = notes;
  }

  void addChild(Quota child) {
    children.add(child);
  }

  void setMinimum(Element minimum) {
    Map<String, Quantity> amounts = YarnResources.read(minimum, notes);
    if (amounts.values().stream().anyMatch(Quantity.Percent.class::isInstance)) {
      notes.leftOut(
          minimum,
          "YARN reads a percentage minimum as 0; to have it, write guarantee: "
              + spelled(amounts).toString().replace("=", ": "));
      return;
    }
    amounts.forEach((resource, amount) -> guarantee.put(resource, amount.resolve(0)));
    guarantee.values().removeIf(amount -> amount == 0);
  }

  /** Follows {@link #setMinimum}. */
  void setMaximum(Map<String, Quantity> maximum, boolean countsCpu) {
    limit.putAll(maximum);
    if (!countsCpu && isZero(Resources.CPU) && !isZero(Resources.MEMORY)) {
      limit.remove(Resources.CPU);
      notes.add(queue, "its maximum of 0 vcores is left out, as its policy counts only memory");
    } else if (isZero(Resources.CPU) || isZero(Resources.MEMORY)) {
      notes.add(queue, "its maximum of 0 is a real limit, so jobs that ask for that are refused");
    }
    guarantee.forEach(
        (resource, amount) -> {
          if (limit.get(resource) instanceof Quantity.Absolute(long most) && most < amount) {
            limit.put(resource, new Quantity.Absolute(amount));
            notes.add(
                queue,
                "its minimum is above its maximum and wins in YARN, so the limit is "
                    + describe(resource, amount));
          }
        });
  }

  /**
   * Fits the children's guarantees, which must be settled already, under this queue's. YARN checks
   * no such thing: there a parent's share and maximum simply bind first.
   */
  void settle(String resource) {
    long promised = ofChildren(resource);
    long room =
        guarantee.getOrDefault(
            resource,
            limit.get(resource) instanceof Quantity.Absolute(long most) ? most : Long.MAX_VALUE);
    if (promised > room) {
      children.forEach(child -> child.scale(resource, room, promised));
      notes.add(
          queue,
          "the minimums below it add up to %s, so they are scaled down to its own %s"
              .formatted(describe(resource, promised), describe(resource, room)));
    }
    long total = total(resource);
    if (total > 0 && !guarantee.containsKey(resource)) {
      notes.add(
          queue,
          "its children's minimums give it a guarantee of %s; YARN does not lift a parent so"
              .formatted(describe(resource, total)));
    }
    if (total > 0 && limit.get(resource) instanceof Quantity.Percent percent) {
      notes.add(
          queue,
          "'apply' needs a cluster in which its limit of %s is at least its guarantee of %s"
              .formatted(Amounts.exact(resource, percent), describe(resource, total)));
    }
  }

  Map<String, Object> guarantee() {
    Map<String, Quantity> amounts = new TreeMap<>();
    guarantee.forEach((resource, amount) -> amounts.put(resource, new Quantity.Absolute(amount)));
    return spelled(amounts);
  }

  Map<String, Object> limit() {
    return spelled(limit);
  }

  private boolean isZero(String resource) {
    return limit.get(resource) instanceof Quantity.Absolute(long amount) && amount == 0;
  }

  private long total(String resource) {
    Long stated = guarantee.get(resource);
    return stated != null ? stated : ofChildren(resource);
  }

  private long ofChildren(String resource) {
    return children.stream().mapToLong(child -> child.total(resource)).sum();
  }

  private void scale(String resource, long numerator, long denominator) {
    long step = Units.isBytes(resource) ? 1 << 20 : 1;
    guarantee.computeIfPresent(
        resource,
        (_, amount) -> {
          long scaled =
              BigInteger.valueOf(amount)
                  .multiply(BigInteger.valueOf(numerator))
                  .divide(BigInteger.valueOf(denominator))
                  .longValue();
          return scaled - scaled % step;
        });
    children.forEach(child -> child.scale(resource, numerator, denominator));
  }

  private static Map<String, Object> spelled(Map<String, Quantity> amounts) {
    Map<String, Object> spelled = new TreeMap<>();
    amounts.forEach(
        (resource, amount) -> {
          String text = Amounts.exact(resource, amount);
          // As text, a number would be written in quotes.
          spelled.put(resource, text.matches("\\d+") ? Long.valueOf(text) : text);
        });
    return spelled;
  }

  private static String describe(String resource, long amount) {
    return Units.format(resource, amount) + " " + resource;
  }
}
