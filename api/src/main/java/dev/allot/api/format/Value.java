package dev.allot.api.format;

import dev.allot.core.text.Suggestions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A part of a document that knows its field and line. Scalars keep their text, and the getter
 * decides what it means; each throws an {@link InputException} if it cannot mean that.
 */
public abstract sealed class Value permits Mapping, Sequence, Scalar {
  final Place place;

  Value(Place place) {
    this.place = place;
  }

  /** One value that came from elsewhere than a file, such as a command-line option. */
  public static Value of(String field, String text) {
    return new Scalar(Place.top(0).key(field, 0), text, false);
  }

  public static Value of(String field, List<String> texts) {
    Sequence sequence = new Sequence(Place.top(0).key(field, 0));
    texts.forEach(text -> sequence.add(new Scalar(sequence.nextPlace(0), text, false)));
    return sequence;
  }

  public InputException error(String problem) {
    return place.error(problem);
  }

  public int line() {
    return place.line();
  }

  /** Whether it was left empty or written as null. */
  public boolean isNull() {
    return false;
  }

  /** An empty value counts as an empty mapping. */
  public Mapping mapping() {
    if (isNull()) {
      return new Mapping(place);
    }
    throw error("expected keys with values, as in {key: value}, but found " + describe());
  }

  /** An empty value counts as an empty list. */
  public List<Value> list() {
    if (isNull()) {
      return List.of();
    }
    throw error("expected a list, as in [a, b], but found " + describe());
  }

  /** The entries of a list, or a single value as its one entry. */
  public List<Value> oneOrMore() {
    return this instanceof Sequence || isNull() ? list() : List.of(this);
  }

  /** Exactly as written: {@code 010}, {@code no} and {@code 1.10} stay what they are. */
  public String text() {
    throw error("expected a single value but found " + describe() + "; if it is text, quote it");
  }

  abstract String describe();

  /** Applies a parser that throws {@link IllegalArgumentException} with a message for users. */
  public <T> T parse(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  public boolean bool() {
    return switch (text().strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error("expected true or false but found " + describe());
    };
  }

  public int integer(int min, int max) {
    BigDecimal number = within(min, max);
    if (!Numbers.isWhole(number)) {
      throw error("expected a whole number but found " + describe());
    }
    return number.intValue();
  }

  public double number(long min, long max) {
    return within(min, max).doubleValue();
  }

  /** In milliseconds; {@code never} is {@link dev.allot.core.Millis#NEVER}. */
  public long durationOrNever() {
    return parse(Durations::parse);
  }

  /** In milliseconds. */
  public long duration() {
    return parse(Durations::parseFinite);
  }

  /** The constant whose name, in lower case, was written. */
  public <E extends Enum<E>> E choice(Class<E> type) {
    String typed = text().strip();
    List<String> names = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      if (constant.name().equalsIgnoreCase(typed)) {
        return constant;
      }
      names.add(constant.name().toLowerCase(Locale.ROOT));
    }
    throw error("unknown value " + describe() + "; " + Suggestions.hint(typed, names));
  }

  private BigDecimal within(long min, long max) {
    BigDecimal number = parse(Numbers::parse);
    if (number.compareTo(BigDecimal.valueOf(min)) < 0
        || number.compareTo(BigDecimal.valueOf(max)) > 0) {
      throw error("must be from " + min + " to " + max + ", not " + text());
    }
    return number;
  }
}
