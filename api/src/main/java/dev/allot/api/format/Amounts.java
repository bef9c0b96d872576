package dev.allot.api.format;

import dev.allot.core.quota.Quantity;
import dev.allot.core.resource.Units;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts as text. Parsers throw {@link IllegalArgumentException} with a message for users. */
public final class Amounts {
  private static final Pattern AMOUNT =
      Pattern.compile("\\+?(" + Numbers.UNSIGNED + ")\\h*([a-zA-Z%]*)");
  private static final Pattern BYTE_UNIT = Pattern.compile("([KMGTP])(I?)B?");
  private static final String PREFIXES = "KMGTP";

  /** A smaller bare number was surely meant as megabytes or gigabytes. */
  private static final long FEWEST_BARE_BYTES = 1 << 20;

  private Amounts() {}

  /** In the resource's base units. */
  public static long parse(String resource, String text) {
    if (parseQuantity(resource, text) instanceof Quantity.Absolute(long amount)) {
      return amount;
    }
    throw new IllegalArgumentException("only a guarantee or a limit can be a percentage");
  }

  /** An amount or a percentage of the cluster. */
  public static Quantity parseQuantity(String resource, String text) {
    Matcher matcher = AMOUNT.matcher(text.strip());
    if (!matcher.matches()) {
      throw text.strip().startsWith("-")
          ? new IllegalArgumentException("cannot be negative")
          : notAnAmount(resource, text);
    }
    BigDecimal number = Numbers.parse(matcher.group(1));
    String unit = matcher.group(2);
    if (unit.equals("%")) {
      if (number.compareTo(BigDecimal.valueOf(100)) > 0) {
        throw new IllegalArgumentException("must be from 0% to 100%, not " + text);
      }
      return new Quantity.Percent(new BigDecimal(Numbers.plain(number)));
    }
    BigDecimal base =
        Units.isBytes(resource)
            ? bytes(resource, number, unit.toUpperCase(Locale.ROOT), text)
            : counted(resource, number, unit, text);
    if (base.compareTo(BigDecimal.valueOf(Units.MAX_AMOUNT)) > 0) {
      throw new IllegalArgumentException(
          "is more than the limit of " + Units.format(resource, Units.MAX_AMOUNT));
    }
    return new Quantity.Absolute(base.longValueExact());
  }

  /** Unlike {@link Units#format}, this never rounds, so it reads back to the same value. */
  public static String exact(String resource, long amount) {
    if (!Units.isBytes(resource) || amount == 0) {
      return Units.format(resource, amount);
    }
    int power = Math.min(Long.numberOfTrailingZeros(amount) / 10, PREFIXES.length());
    return (amount >> (10 * power)) + (power == 0 ? "B" : PREFIXES.charAt(power - 1) + "i");
  }

  public static String exact(String resource, Quantity quantity) {
    return switch (quantity) {
      case Quantity.Absolute(long amount) -> exact(resource, amount);
      case Quantity.Percent(BigDecimal percent) -> Numbers.plain(percent) + "%";
    };
  }

  private static BigDecimal bytes(String resource, BigDecimal number, String unit, String text) {
    String digits = Numbers.plain(number);
    if (unit.isEmpty() || unit.equals("B")) {
      boolean small = number.compareTo(BigDecimal.valueOf(FEWEST_BARE_BYTES)) < 0;
      if (!Numbers.isWhole(number) || (unit.isEmpty() && small && number.signum() > 0)) {
        throw new IllegalArgumentException(
            "%1$s needs a unit; write %1$sMi or %1$sGi".formatted(digits));
      }
      return number;
    }
    Matcher prefixed = BYTE_UNIT.matcher(unit);
    if (!prefixed.matches()) {
      throw notAnAmount(resource, text);
    }
    int power = PREFIXES.indexOf(prefixed.group(1)) + 1;
    // Slurm and Docker take 8G as 8 × 1024³ bytes, and Kubernetes as 8 × 1000³.
    if (prefixed.group(2).isEmpty() && number.signum() > 0) {
      throw new IllegalArgumentException(
          "%s could count in 1024s or in 1000s; write %s%si, or %sB for the latter"
              .formatted(
                  Texts.quote(text),
                  digits,
                  prefixed.group(1),
                  Numbers.plain(number.movePointRight(3 * power))));
    }
    return number
        .multiply(BigDecimal.valueOf(1L << (10 * power)))
        .setScale(0, RoundingMode.CEILING);
  }

  private static BigDecimal counted(String resource, BigDecimal number, String unit, String text) {
    boolean thousandths = Units.isThousandths(resource);
    if (!unit.isEmpty() && !(thousandths && unit.equals("m"))) {
      throw notAnAmount(resource, text);
    }
    BigDecimal base = thousandths && unit.isEmpty() ? number.movePointRight(3) : number;
    if (!Numbers.isWhole(base)) {
      throw new IllegalArgumentException(
          Texts.quote(text)
              + (thousandths
                  ? " is finer than 0.001, the smallest step"
                  : " is not a whole number"));
    }
    return base;
  }

  private static IllegalArgumentException notAnAmount(String resource, String text) {
    String examples =
        Units.isBytes(resource)
            ? "it like 512Mi or 8Gi"
            : Units.isThousandths(resource) ? "it like 2 or 0.5" : "a whole number";
    return new IllegalArgumentException(
        Texts.quote(text) + " is not an amount; write " + examples + Numbers.commaHint(text));
  }
}
