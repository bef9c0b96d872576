package dev.allot.core.resource;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/**
 * Base units: thousandths for CPU and GPU, bytes for memory and disk, whole things for every other
 * name.
 */
public final class Units {
  /** No single amount is larger, so sums over a cluster stay exact: 256 TiB, as bytes. */
  public static final long MAX_AMOUNT = 1L << 48;

  private static final List<String> BYTE_SUFFIXES = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");

  private Units() {}

  public static boolean isThousandths(String resource) {
    return resource.equals(Resources.CPU) || resource.equals(Resources.GPU);
  }

  public static boolean isBytes(String resource) {
    return resource.equals(Resources.MEMORY) || resource.equals(Resources.DISK);
  }

  /** The amount in cores, devices, bytes or things. */
  public static double toWhole(String resource, double amount) {
    return isThousandths(resource) ? amount / 1000 : amount;
  }

  /** For people: {@code 0.5}, {@code 512Mi}, {@code 1.5Gi}. Bytes are rounded to two decimals. */
  public static String format(String resource, long amount) {
    if (isThousandths(resource)) {
      return plain(BigDecimal.valueOf(amount, 3));
    }
    if (!isBytes(resource) || amount < 1024) {
      return Long.toString(amount);
    }
    int power = (63 - Long.numberOfLeadingZeros(amount)) / 10;
    BigDecimal unit = BigDecimal.valueOf(1L << (10 * power));
    return plain(BigDecimal.valueOf(amount).divide(unit, 2, RoundingMode.HALF_UP))
        + BYTE_SUFFIXES.get(power);
  }

  /** Adds amounts that are not negative, stopping at {@link Long#MAX_VALUE}. */
  public static long saturatedSum(long left, long right) {
    long sum = left + right;
    return sum < 0 ? Long.MAX_VALUE : sum;
  }

  private static String plain(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }
}
