package dev.allot.sim;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.format.Document;
import dev.allot.api.format.Fields;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.QueueFile;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import dev.allot.core.Millis;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import dev.allot.core.text.Suggestions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads a scenario: a queue file with nodes, jobs, changes and expectations. */
public final class ScenarioFile {
  public static final int MAX_BYTES = 32 << 20;

  private static final int MAX_NODES = 100_000;

  private ScenarioFile() {}

  public static Scenario read(byte[] bytes) {
    return read(Document.read(bytes, MAX_BYTES));
  }

  public static Scenario read(Mapping file) {
    QueueConfig queues =
        QueueFile.read(file, "about", "nodes", "jobs", "changes", "until", "expect");
    Map<String, NodeSpec> nodes = nodes(entries(file, "nodes"));
    long until = file.get("until").map(Value::duration).orElse(Millis.NEVER);
    Map<String, Scenario.Submission> jobs = jobs(entries(file, "jobs"), until);
    return new Scenario(
        file.get("about").map(Value::text).orElse(""),
        queues,
        List.copyOf(nodes.values()),
        List.copyOf(jobs.values()),
        entries(file, "changes").stream()
            .map(change -> change(change, jobs, nodes.keySet()))
            .sorted(Comparator.comparingLong(Scenario.Change::at))
            .toList(),
        until,
        entries(file, "expect").stream()
            .map(entry -> Expectation.read(entry, jobs.keySet()))
            .sorted(Comparator.comparingLong(Expectation::at))
            .toList(),
        file);
  }

  /** Returns the name if it is one of the known ones. */
  static String known(String name, Value at, String kind, Set<String> known) {
    if (!known.contains(name)) {
      throw at.error(
          "there is no "
              + kind
              + " "
              + Texts.quote(name)
              + (known.isEmpty() ? "" : "; " + Suggestions.hint(name, known)));
    }
    return name;
  }

  private static List<Mapping> entries(Mapping file, String key) {
    return file.get(key).map(Value::list).orElse(List.of()).stream().map(Value::mapping).toList();
  }

  private static Map<String, NodeSpec> nodes(List<Mapping> entries) {
    Map<String, NodeSpec> nodes = new LinkedHashMap<>();
    for (Mapping entry : entries) {
      entry.allowOnly(Fields.NODE_KEYS, "name", "count");
      String name = Fields.nodeName(entry.require("name"));
      NodeSpec model = Fields.node(name, entry);
      List<String> names =
          entry
              .get("count")
              .map(
                  count ->
                      IntStream.range(0, count.integer(0, MAX_NODES))
                          .mapToObj(i -> name + "-" + i)
                          .toList())
              .orElse(List.of(name));
      if (nodes.size() + names.size() > MAX_NODES) {
        throw entry.error("a scenario has at most " + MAX_NODES + " nodes");
      }
      for (String each : names) {
        if (nodes.put(each, new NodeSpec(each, model.resources(), model.labels())) != null) {
          throw entry.require("name").error("there is already a node " + Texts.quote(each));
        }
      }
    }
    return nodes;
  }

  private static Map<String, Scenario.Submission> jobs(List<Mapping> entries, long until) {
    Map<String, Scenario.Submission> jobs = new LinkedHashMap<>();
    Map<String, Integer> places = new HashMap<>();
    for (Mapping entry :
        entries.stream().sorted(Comparator.comparingLong(ScenarioFile::at)).toList()) {
      entry.allowOnly(
          JobFile.SCHEDULING_KEYS,
          "at",
          "user",
          "runtime",
          "exits_after",
          "checkpoint_every",
          "uses");
      JobSpec spec =
          JobFile.readSpec(
              entry,
              Fields.name(entry.require("name")),
              entry.get("user").map(Fields::name).orElse(""),
              job ->
                  places.getOrDefault(known(job.text(), job, "earlier job", places.keySet()), 0));
      Resources asked = requireNonNullElse(spec.resources(), Resources.NONE);
      Scenario.Submission submission =
          new Scenario.Submission(
              at(entry),
              spec.toBuilder().resources(asked).build(),
              entry.get("runtime").map(Value::durationOrNever).orElse(Millis.NEVER),
              entry.get("exits_after").map(Value::durationOrNever).orElse(0L),
              entry.get("checkpoint_every").map(ScenarioFile::interval).orElse(Millis.NEVER),
              entry.get("uses").map(value -> uses(value, asked)).orElse(asked),
              entry);
      if (jobs.put(spec.name(), submission) != null) {
        throw entry.require("name").error("there is already a job " + Texts.quote(spec.name()));
      } else if (until == Millis.NEVER
          && spec.kind() == JobKind.SERVICE
          && Math.min(submission.runtime(), spec.timeLimit()) != Millis.NEVER) {
        throw entry.error("a service that exits is started again for ever, so 'until' is needed");
      }
      places.put(spec.name(), places.size());
    }
    return jobs;
  }

  /** Of a resource that it does not name, a task uses what it asked for. */
  private static Resources uses(Value value, Resources asked) {
    Resources stated = Fields.resources(value);
    Map<String, Long> uses = new HashMap<>(asked.amounts());
    value.mapping().entries().keySet().forEach(name -> uses.put(name, stated.get(name)));
    if (stated.get(Resources.MEMORY) > asked.get(Resources.MEMORY)) {
      throw value.error("a task cannot use more memory than it asks for");
    }
    return new Resources(uses);
  }

  private static long interval(Value value) {
    long interval = value.durationOrNever();
    if (interval == 0) {
      throw value.error("must be above 0");
    }
    return interval;
  }

  private static Scenario.Change change(
      Mapping entry, Map<String, Scenario.Submission> jobs, Set<String> nodes) {
    List<String> kinds = List.of("cancel", "node_down", "drain", "queues", "uses");
    entry.allowOnly(kinds, "at", "deadline");
    List<String> given = kinds.stream().filter(entry.entries()::containsKey).toList();
    if (given.size() != 1) {
      throw entry.error("needs exactly one of cancel, node_down, drain, queues and uses");
    } else if (entry.get("deadline").isPresent() && !given.contains("drain")) {
      throw entry.require("deadline").error("only a drain has a deadline");
    }
    Value value = entry.require(given.getFirst());
    return switch (given.getFirst()) {
      case "cancel" ->
          new Scenario.Change.Cancel(at(entry), known(value.text(), value, "job", jobs.keySet()));
      case "node_down" ->
          new Scenario.Change.NodeDown(at(entry), known(value.text(), value, "node", nodes));
      case "drain" ->
          new Scenario.Change.Drain(
              at(entry),
              known(value.text(), value, "node", nodes),
              entry.get("deadline").map(Value::durationOrNever).orElse(Millis.NEVER));
      case "uses" -> {
        Map<String, Resources> byJob = new HashMap<>();
        value
            .mapping()
            .entries()
            .forEach(
                (job, amounts) -> {
                  JobSpec spec =
                      requireNonNull(jobs.get(known(job, amounts, "job", jobs.keySet()))).spec();
                  byJob.put(job, uses(amounts, requireNonNull(spec.resources())));
                });
        yield new Scenario.Change.Uses(at(entry), byJob);
      }
      default -> new Scenario.Change.Queues(at(entry), QueueFile.queues(value), entry);
    };
  }

  private static long at(Mapping entry) {
    return entry.get("at").map(Value::duration).orElse(0L);
  }
}
