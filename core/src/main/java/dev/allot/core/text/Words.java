package dev.allot.core.text;

import dev.allot.core.Millis;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.time.Duration;

/** Small pieces of English for messages. */
public final class Words {
  private Words() {}

  /** For example {@code 1 node} or {@code 3 nodes}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** For example {@code 0.5 cpu} or {@code 8Gi memory}. */
  public static String amount(String resource, Resources resources) {
    return Units.format(resource, resources.get(resource)) + " " + resource;
  }

  public static String duration(Duration duration) {
    return Millis.format(duration.toMillis());
  }

  /** For example {@code 1 node has} or {@code 3 nodes have}. */
  public static String count(long count, String noun, String singularVerb, String pluralVerb) {
    return count(count, noun) + " " + (count == 1 ? singularVerb : pluralVerb);
  }
}
