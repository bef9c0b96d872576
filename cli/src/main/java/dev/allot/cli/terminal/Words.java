package dev.allot.cli.terminal;

import dev.allot.core.Millis;
import dev.allot.core.job.TaskCounts;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Values as people say them. */
public final class Words {
  private static final Pattern SHELL_SAFE = Pattern.compile("[\\w@%+=:,./-]+");
  private static final double GIBIBYTE = 1 << 30;

  private Words() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static String duration(Duration duration) {
    return Millis.format(Math.max(0, duration.toMillis()));
  }

  public static String ago(Instant time) {
    return duration(Duration.ofSeconds(Duration.between(time, Instant.now()).toSeconds())) + " ago";
  }

  /** In the local time zone, to the second. */
  public static String time(Instant time) {
    LocalDateTime local = LocalDateTime.ofInstant(time, ZoneId.systemDefault());
    return local.toLocalDate()
        + String.format(" %02d:%02d:%02d", local.getHour(), local.getMinute(), local.getSecond());
  }

  public static String amounts(Resources resources) {
    return amounts(resources.amounts());
  }

  /** Such as {@code cpu=2,memory=4Gi}, or a dash. */
  public static String amounts(Map<String, Long> amounts) {
    StringJoiner text = new StringJoiner(",").setEmptyValue("-");
    amounts.forEach((name, amount) -> text.add(name + "=" + Units.format(name, amount)));
    return text.toString();
  }

  /** Such as {@code cpu=2/8,memory=1Gi/16Gi}. */
  public static String usedOf(Resources used, Resources capacity) {
    StringJoiner text = new StringJoiner(",").setEmptyValue("-");
    for (String name : capacity.names()) {
      text.add(
          name
              + "="
              + Units.format(name, used.get(name))
              + "/"
              + Units.format(name, capacity.get(name)));
    }
    return text.toString();
  }

  /** Such as {@code 12.5 cpu-s, 3.1 memory-GiB-h}, or a dash. */
  public static String work(ResourceSeconds work) {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("-");
    work.amounts()
        .forEach(
            (name, seconds) -> {
              double amount = Units.isBytes(name) ? seconds / GIBIBYTE : seconds;
              boolean hours = amount >= 3600;
              if (amount > 0) {
                text.add(
                    String.format(
                        Locale.ROOT,
                        "%.1f %s-%s",
                        hours ? amount / 3600 : amount,
                        Units.isBytes(name) ? name + "-GiB" : name,
                        hours ? "h" : "s"));
              }
            });
    return text.toString();
  }

  /** The states that have tasks, such as {@code 2 running, 6 pending}. */
  public static String tasks(TaskCounts tasks) {
    int[] counts = {
      tasks.running(),
      tasks.pending(),
      tasks.succeeded(),
      tasks.failed(),
      tasks.cancelled(),
      tasks.preempted()
    };
    String[] states = {"running", "pending", "succeeded", "failed", "cancelled", "preempted"};
    StringJoiner text = new StringJoiner(", ");
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > 0) {
        text.add(counts[i] + " " + states[i]);
      }
    }
    return text.toString();
  }

  /** As one would type it in a shell. */
  public static String command(List<String> arguments) {
    return arguments.stream()
        .map(
            word ->
                SHELL_SAFE.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }
}
