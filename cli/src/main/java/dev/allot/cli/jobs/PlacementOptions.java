package dev.allot.cli.jobs;

import static dev.allot.cli.jobs.JobOptions.section;
import static dev.allot.cli.jobs.JobOptions.set;

import dev.allot.api.format.JobVolume;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Value;
import dev.allot.cli.terminal.Pairs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how much room a job needs, and where. */
final class PlacementOptions {
  @Option(names = "--cpu", paramLabel = "CORES", description = "Per task, such as 2 or 0.5.")
  private @Nullable String cpu;

  @Option(names = "--memory", paramLabel = "SIZE", description = "Per task, such as 512Mi or 8Gi.")
  private @Nullable String memory;

  @Option(names = "--gpu", paramLabel = "N", description = "Per task.")
  private @Nullable String gpu;

  @Option(
      names = "--resources",
      split = ",",
      paramLabel = "NAME=AMOUNT",
      hideParamSyntax = true,
      description =
          "Any resources, such as cpu=2,licence=1. A job that names none gets its queue's"
              + " defaults.")
  private List<String> resources = new ArrayList<>();

  @Option(names = "--count", paramLabel = "N", description = "How many tasks (default: 1).")
  private @Nullable String count;

  @Option(names = "--gang", description = "Start and preempt all tasks together.")
  private @Nullable Boolean gang;

  @Option(
      names = "--same",
      paramLabel = "LABEL",
      description = "Keep a gang on nodes that agree on this label.")
  private @Nullable String same;

  @Option(
      names = {"--constraint", "--constraints"},
      paramLabel = "LABEL=VALUE",
      description =
          "Only nodes with these labels: rack=a, rack=a,b for either, rack!=a,b for neither.")
  private List<String> constraints = new ArrayList<>();

  @Option(
      names = "--at-most",
      split = ",",
      paramLabel = "LABEL=N",
      hideParamSyntax = true,
      description = "At most N tasks for each value of the label, such as node=1.")
  private List<String> spreads = new ArrayList<>();

  @Option(
      names = {"-v", "--volume"},
      paramLabel = "NAME:PATH",
      description =
          "Mount a volume inside the task's directory. With ,size=1Gi after it, a missing one is"
              + " made; {task} in the name gives each task its own.")
  private List<String> volumes = new ArrayList<>();

  Mapping over(Mapping given) {
    Mapping job = set(given, "count", count);
    job = set(job, "gang", gang);
    job = set(job, "same", same);
    job = job.with("resources", resourcesOver(section(job, "resources")));
    Mapping labels = section(job, "constraints");
    for (Map.Entry<String, Value> rule : rules().entrySet()) {
      labels = labels.with(rule.getKey(), rule.getValue());
    }
    job = job.with("constraints", labels);
    return volumes.isEmpty()
        ? job
        : job.with("volumes", JobVolume.fromOptions("--volume", volumes));
  }

  Mapping resourcesOver(Mapping given) {
    Mapping amounts = Pairs.over(given, "--resources", resources);
    return set(set(set(amounts, "cpu", cpu), "memory", memory), "gpu", gpu);
  }

  private Map<String, Value> rules() {
    Map<String, Mapping> rules = new LinkedHashMap<>();
    // A comma starts another rule only where a label and '=' follow it.
    List<String> written =
        constraints.stream().flatMap(text -> Stream.of(text.split(",(?=[^,]*=)"))).toList();
    Pairs.over(Mapping.empty(), "--constraint", written)
        .entries()
        .forEach(
            (left, right) -> {
              String label = left.replaceFirst(" *!$", "");
              Value values =
                  Value.of("--constraint " + label, List.of(right.text().split(",", -1)));
              add(rules, label, left.endsWith("!") ? "not" : "one_of", values);
            });
    Pairs.over(Mapping.empty(), "--at-most", spreads)
        .entries()
        .forEach((label, most) -> add(rules, label, "at_most", most));
    Map<String, Value> shortest = new LinkedHashMap<>();
    rules.forEach((label, rule) -> shortest.put(label, shortest(rule)));
    return shortest;
  }

  private static void add(Map<String, Mapping> rules, String label, String key, Value value) {
    rules.put(label, rules.getOrDefault(label, Mapping.empty()).with(key, value));
  }

  /** A rule that only names one value is that value. */
  private static Value shortest(Mapping rule) {
    List<Value> values = rule.get("one_of").map(Value::list).orElse(List.of());
    return rule.entries().size() == 1 && values.size() == 1 ? values.getFirst() : rule;
  }
}
