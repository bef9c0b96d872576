package dev.allot.cli.terminal;

import dev.allot.api.format.Mapping;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Options that take {@code NAME=VALUE}, read by the same rules as a mapping in a file. */
public final class Pairs {
  private Pairs() {}

  /** {@code base} with these pairs laid over it. */
  public static Mapping over(Mapping base, String option, List<String> pairs) {
    Mapping all = base;
    Set<String> given = new HashSet<>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 0) {
        throw Failure.badInput(option + ": expected NAME=VALUE but found " + Texts.quote(pair));
      }
      String name = pair.substring(0, equals).strip();
      if (!given.add(name)) {
        throw Failure.badInput(option + ": " + Texts.quote(name) + " is given twice");
      }
      all = all.with(name, Value.of(option + " " + name, pair.substring(equals + 1)));
    }
    return all;
  }
}
