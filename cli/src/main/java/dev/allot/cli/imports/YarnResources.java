package dev.allot.cli.imports;

import dev.allot.api.format.Amounts;
import dev.allot.api.format.Texts;
import dev.allot.core.quota.Quantity;
import dev.allot.core.resource.Resources;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** YARN's spellings of a minimum or a maximum. */
final class YarnResources {
  private static final String NUMBER = "(?<number>\\d{1,20}(?:\\.\\d{0,20})?)";
  private static final Pattern BARE = Pattern.compile(NUMBER + " ?(?<percent>%?)");

  /** {@code 1024 mb}, {@code 2 vcores}, {@code 40% memory} or {@code 60% cpu}. */
  private static final Pattern AMOUNT_FIRST =
      Pattern.compile(NUMBER + " ?(?<percent>%?) ?(?<name>mb|vcores|(?<=% ?)(?:memory|cpu)) ?,? ?");

  /** {@code memory-mb=1024} or {@code vcores=60%}. */
  private static final Pattern NAME_FIRST =
      Pattern.compile("(?<name>[\\w./-]{1,63}) ?= ?" + NUMBER + " ?(?<percent>%?) ?(?:, ?|$)");

  private YarnResources() {}

  static Map<String, Quantity> read(Element element, Notes notes) {
    return element.read(value -> value.parse(text -> parse(text, element, notes)));
  }

  private static Map<String, Quantity> parse(String written, Element element, Notes notes) {
    String text = written.replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
    Map<String, Quantity> amounts = new TreeMap<>();
    Matcher bare = BARE.matcher(text);
    if (bare.matches()) {
      amounts.put(Resources.MEMORY, quantity(Resources.MEMORY, bare));
      if (text.endsWith("%")) {
        amounts.put(Resources.CPU, quantity(Resources.CPU, bare));
      } else {
        notes.add(element, "a bare number is read as megabytes, as early YARN did");
      }
      return amounts;
    }
    Matcher part = (text.contains("=") ? NAME_FIRST : AMOUNT_FIRST).matcher(text);
    int from = 0;
    do {
      if (!part.region(from, text.length()).lookingAt()) {
        throw new IllegalArgumentException(
            Texts.quote(written)
                + " is not an amount; write '1024 mb, 2 vcores', 'memory-mb=1024, vcores=2' or"
                + " '50%'");
      }
      String resource = resource(part.group("name"));
      if (resource.isEmpty()) {
        notes.add(
            element, "the resource " + Texts.quote(part.group("name")) + " is not carried over");
      } else if (amounts.put(resource, quantity(resource, part)) != null) {
        throw new IllegalArgumentException(Texts.quote(written) + " names " + resource + " twice");
      }
      from = part.end();
    } while (from < text.length());
    return amounts;
  }

  /** Empty for a site's own resource, whose unit only its resource-types.xml knows. */
  private static String resource(String name) {
    return switch (name) {
      case "mb", "memory", "memory-mb" -> Resources.MEMORY;
      case "vcores", "cpu" -> Resources.CPU;
      case "yarn.io/gpu" -> Resources.GPU;
      default -> "";
    };
  }

  private static Quantity quantity(String resource, Matcher part) {
    String unit = part.group("percent");
    if (unit.isEmpty() && resource.equals(Resources.MEMORY)) {
      unit = "Mi";
    }
    return Amounts.parseQuantity(resource, part.group("number") + unit);
  }
}
