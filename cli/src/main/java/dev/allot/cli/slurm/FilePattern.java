package dev.allot.cli.slurm;

import dev.allot.api.format.Texts;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of {@code --output} and {@code --error}. */
final class FilePattern {
  private static final Pattern PART = Pattern.compile("%(\\d?)(.?)|[^%]+");

  private FilePattern() {}

  /** One shell word that expands to the name, once the {@code SLURM_} variables are set. */
  static String toWord(String pattern, boolean array) {
    if (pattern.isEmpty() || pattern.endsWith("/") || pattern.contains("\\")) {
      throw new IllegalArgumentException("must name a file, without a backslash");
    }
    StringBuilder word = new StringBuilder();
    for (Matcher part = PART.matcher(pattern); part.find(); ) {
      String symbol = part.group(2);
      word.append(
          symbol == null ? Starter.quote(part.group()) : expand(symbol, part.group(1), array));
    }
    return word.toString();
  }

  private static String expand(String symbol, String width, boolean array) {
    return switch (symbol) {
      case "%" -> "%";
      case "A" -> number("$ALLOT_JOB_ID", width);
      case "j", "J" -> number("$ALLOT_JOB_ID", width) + (array ? "_\"$SLURM_ARRAY_TASK_ID\"" : "");
      // Outside an array, Slurm writes its own marker for "no value".
      case "a" -> array ? number("$SLURM_ARRAY_TASK_ID", width) : "4294967294";
      case "n", "t" -> number("0", width);
      case "N" -> "\"${ALLOT_NODE%%.*}\"";
      case "s" -> "batch";
      case "u" -> "\"$(id -un)\"";
      case "x" -> "\"$SLURM_JOB_NAME\"";
      default ->
          throw new IllegalArgumentException(
              Texts.quote("%" + width + symbol)
                  + " is not a replacement symbol; write %% for a percent sign");
    };
  }

  private static String number(String value, String width) {
    return width.isEmpty()
        ? '"' + value + '"'
        : "\"$(printf %%0%sd \"%s\")\"".formatted(width, value);
  }
}
