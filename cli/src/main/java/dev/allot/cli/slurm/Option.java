package dev.allot.cli.slurm;

import dev.allot.core.text.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The options of sbatch that have the same meaning in Allot. */
enum Option {
  ARRAY,
  CHDIR,
  CPUS_PER_GPU,
  CPUS_PER_TASK,
  DEPENDENCY,
  ERROR,
  EXCLUDE,
  EXPORT,
  GPUS,
  GPUS_PER_NODE,
  GPUS_PER_TASK,
  GRES,
  HOLD,
  JOB_NAME,
  MEM,
  MEM_PER_CPU,
  MEM_PER_GPU,
  NO_REQUEUE,
  NODELIST,
  NODES,
  NTASKS,
  NTASKS_PER_NODE,
  OPEN_MODE,
  OUTPUT,
  PARTITION,
  REQUEUE,
  SIGNAL,
  TIME;

  /** Refused options are here too, so that the refusal can use their long names. */
  private static final Map<String, String> LONG_NAMES =
      Map.ofEntries(
          Map.entry("-A", "--account"),
          Map.entry("-a", "--array"),
          Map.entry("-b", "--begin"),
          Map.entry("-C", "--constraint"),
          Map.entry("-c", "--cpus-per-task"),
          Map.entry("-D", "--chdir"),
          Map.entry("-d", "--dependency"),
          Map.entry("-e", "--error"),
          Map.entry("-G", "--gpus"),
          Map.entry("-H", "--hold"),
          Map.entry("-J", "--job-name"),
          Map.entry("-N", "--nodes"),
          Map.entry("-n", "--ntasks"),
          Map.entry("-o", "--output"),
          Map.entry("-p", "--partition"),
          Map.entry("-q", "--qos"),
          Map.entry("-t", "--time"),
          Map.entry("-W", "--wait"),
          Map.entry("-w", "--nodelist"),
          Map.entry("-x", "--exclude"));

  static Optional<Option> named(String name) {
    return Arrays.stream(values()).filter(it -> it.longName().equals(longName(name))).findFirst();
  }

  /** What to do instead of an option that is not among these. */
  static String advice(String name) {
    return switch (longName(name)) {
      case "--account" -> "use is counted by queue, which --partition names";
      case "--mail-type", "--mail-user" -> "Allot sends no mail";
      case "--qos", "--nice", "--priority" -> "use 'allot submit --tier' or '--priority'";
      case "--constraint" -> "use 'allot submit --constraint LABEL=VALUE'";
      case "--exclusive" -> "ask for all of a node's CPUs";
      case "--container" -> "use 'allot submit --image'";
      case "--wait" -> "use 'allot wait'";
      default -> {
        List<String> known = Arrays.stream(values()).map(Option::longName).toList();
        yield known.stream()
            .filter(option -> name.length() > 2 && option.startsWith(name))
            .findFirst()
            .or(() -> Suggestions.nearest(name, known))
            .map(meant -> "did you mean " + meant + "?")
            .orElse("remove it");
      }
    };
  }

  String longName() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean takesValue() {
    return this != HOLD && this != REQUEUE && this != NO_REQUEUE;
  }

  private static String longName(String name) {
    return LONG_NAMES.getOrDefault(name, name);
  }
}
