package dev.allot.cli.slurm;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A script's {@code #SBATCH} options. Each value's errors name its line and its option. */
final class Directives {
  static final String MARK = "#SBATCH";
  private static final Pattern LOOKS_LIKE_ONE = Pattern.compile("(?i)\\h*#SBATCH\\h+-");
  private static final int MOST_REPORTED = 10;

  private final Map<Option, Value> values = new EnumMap<>(Option.class);
  private final List<String> refusals = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** {@code more} come from the command line, and so win. */
  Directives(String file, List<String> lines, List<String> more) {
    boolean commandsBegun = false;
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      String place = file + ": line " + (i + 1);
      if (line.startsWith(MARK) && !commandsBegun) {
        read(place, line.substring(MARK.length()));
      } else if (LOOKS_LIKE_ONE.matcher(line).lookingAt() && warnings.size() < MOST_REPORTED) {
        warnings.add(
            place
                + " is ignored, as by sbatch: "
                + (commandsBegun ? "it follows a command" : "it does not start with " + MARK));
      }
      commandsBegun |= !line.isBlank() && !line.strip().startsWith("#");
    }
    more.forEach(line -> read("--sbatch", line));
    if (!refusals.isEmpty()) {
      throw new InputException(
          "", 0, String.join("; ", refusals.stream().limit(MOST_REPORTED).toList()));
    }
  }

  /** The same option's value in Allot's notation. Its errors still name the directive. */
  static Value restated(Value directive, String text) {
    return Value.of(fieldOf(directive), text);
  }

  static Value restated(Value directive, List<String> texts) {
    return Value.of(fieldOf(directive), texts);
  }

  private static String fieldOf(Value directive) {
    return directive.error("").field();
  }

  Optional<Value> get(Option option) {
    return Optional.ofNullable(values.get(option));
  }

  /** The one of these options that is given, if any. */
  Optional<Option> oneOf(Option... options) {
    List<Option> given = List.of(options).stream().filter(values::containsKey).toList();
    if (given.size() > 1) {
      throw require(given.getLast())
          .error("cannot be combined with " + given.getFirst().longName());
    }
    return given.stream().findFirst();
  }

  Value require(Option option) {
    return get(option).orElseThrow();
  }

  List<String> warnings() {
    return warnings;
  }

  private void read(String place, String line) {
    Deque<String> words = words(place, line);
    while (!words.isEmpty()) {
      String word = words.removeFirst();
      if (!word.startsWith("-") || word.length() < 2) {
        refusals.add(place + ": " + Texts.quote(word) + " is not an option");
        return;
      }
      boolean isLong = word.startsWith("--");
      String name = isLong ? word.split("=", 2)[0] : word.substring(0, 2);
      boolean joined = word.length() > name.length();
      Option option = Option.named(name).orElse(null);
      if (option == null) {
        refusals.add(
            place + ": " + Texts.quote(name) + " is not supported (" + Option.advice(name) + ")");
        return;
      }
      String field = place + ": " + name;
      if (option.takesValue() ? !joined && words.isEmpty() : joined) {
        throw new InputException(field, 0, joined ? "takes no value" : "needs a value");
      }
      String text =
          joined
              ? word.substring(name.length() + (isLong ? 1 : 0))
              : option.takesValue() ? words.removeFirst() : "";
      if (option == Option.REQUEUE || option == Option.NO_REQUEUE) {
        values.put(Option.REQUEUE, Value.of(field, Boolean.toString(option == Option.REQUEUE)));
      } else {
        values.put(option, Value.of(field, option == Option.HOLD ? "true" : text));
      }
    }
  }

  /** Splits as sbatch does: quotes group, a backslash escapes, and {@code #} starts a comment. */
  private static Deque<String> words(String place, String line) {
    Deque<String> words = new ArrayDeque<>();
    StringBuilder word = new StringBuilder();
    char quote = 0;
    boolean escaped = false;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (escaped) {
        word.append(c);
        escaped = false;
      } else if (c == '\\') {
        escaped = true;
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (quote == 0 && c == '#') {
        break;
      } else if (quote == 0 && (Character.isWhitespace(c) || Character.isSpaceChar(c))) {
        words.add(word.toString());
        word.setLength(0);
      } else {
        word.append(c);
      }
    }
    if (quote != 0) {
      throw new InputException(place, 0, "a quote is not closed");
    }
    words.add(word.toString());
    words.removeIf(String::isEmpty);
    return words;
  }
}
