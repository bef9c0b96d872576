package dev.allot.sim.trace;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.wire.Json;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.text.Suggestions;
import java.text.Normalizer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends recorded jobs to queues.
 *
 * @param by the attributes whose values, joined by slashes, name a job's queue; if empty, the one
 *     that is usual for the kind of history
 * @param renames leaves by value, for those that are named otherwise
 */
public record Routes(List<Attribute> by, Map<String, String> renames) {
  public static final Routes USUAL = new Routes(List.of(), Map.of());

  private static final String UNKNOWN = "unknown";
  private static final int LONGEST_NAME = 62;
  private static final int MOST_SHOWN = 10;
  private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}");

  /** A queue tree, and the leaf in it of each owner. */
  record Tree(QueueConfig queues, Map<Map<Attribute, String>, String> leaves) {}

  /** With no queue file, there is an equal queue for each value, or one if none was asked for. */
  Tree resolve(Set<Map<Attribute, String>> owners, Attribute usual, @Nullable QueueConfig file) {
    for (Attribute attribute : by) {
      if (owners.stream().noneMatch(owner -> owner.containsKey(attribute))) {
        throw error("--queue-by: no job in this history has a " + Json.name(attribute));
      }
    }
    List<Attribute> attributes = by.isEmpty() ? List.of(usual) : by;
    Map<Map<Attribute, String>, String> values = new HashMap<>();
    owners.forEach(owner -> values.put(owner, valueOf(owner, attributes)));
    QueueConfig queues = file != null ? file : equalQueues(values.values());
    Map<String, String> leafByValue = leaves(new TreeSet<>(values.values()), queues, attributes);
    values.replaceAll((_, value) -> leafByValue.getOrDefault(value, value));
    return new Tree(queues, values);
  }

  private QueueConfig equalQueues(Collection<String> values) {
    Map<String, QueueSpec> queues = new HashMap<>();
    if (!by.isEmpty()) {
      values.forEach(value -> queues.put(value, QueueSpec.PLAIN));
    }
    if (queues.size() > QueueConfig.MAX_QUEUES) {
      throw error("--queue-by would make more than " + QueueConfig.MAX_QUEUES + " queues");
    }
    return new QueueConfig(QueueSpec.PLAIN, queues);
  }

  private Map<String, String> leaves(
      SortedSet<String> values, QueueConfig queues, List<Attribute> attributes) {
    Set<String> leaves = new TreeSet<>(queues.queues().keySet());
    queues.withImpliedParents().keySet().stream()
        .map(QueueConfig::parentOf)
        .forEach(leaves::remove);
    renames.forEach((value, leaf) -> checkRename(value, leaf, values, leaves));
    Map<String, List<String>> byName =
        leaves.stream()
            .collect(Collectors.groupingBy(leaf -> leaf.substring(leaf.lastIndexOf('/') + 1)));
    String rest = leaves.size() == 1 ? leaves.iterator().next() : QueueConfig.DEFAULT_QUEUE;
    Map<String, String> found = new HashMap<>(renames);
    for (String value : values) {
      List<String> named =
          leaves.contains(value) ? List.of(value) : byName.getOrDefault(value, List.of());
      if (named.size() > 1 && !renames.containsKey(value)) {
        throw error(
            "'%s' could be any of %s; choose with --map %1$s=QUEUE".formatted(value, some(named)));
      } else if (!named.isEmpty() || leaves.contains(rest)) {
        found.putIfAbsent(value, named.isEmpty() ? rest : named.getFirst());
      }
    }
    List<String> homeless = values.stream().filter(value -> !found.containsKey(value)).toList();
    if (!homeless.isEmpty()) {
      throw error(
          "no leaf queue is named for the %s %s; add such queues or one named default, or use --map or --queue-by"
              .formatted(
                  attributes.stream().map(Json::name).collect(Collectors.joining("/")),
                  some(homeless)));
    }
    return found;
  }

  private static void checkRename(
      String value, String leaf, Set<String> values, Set<String> leaves) {
    if (!values.contains(value)) {
      throw error(
          "--map: no job has " + Texts.quote(value) + "; " + Suggestions.hint(value, values));
    } else if (!leaves.contains(leaf)) {
      throw error(
          "--map: there is no leaf queue "
              + Texts.quote(leaf)
              + "; "
              + Suggestions.hint(leaf, leaves));
    }
  }

  private static String valueOf(Map<Attribute, String> owner, List<Attribute> attributes) {
    return attributes.stream()
        .map(attribute -> queueName(owner.getOrDefault(attribute, UNKNOWN)))
        .collect(Collectors.joining("/"));
  }

  /** Every Slurm cluster has an account named root, which here is the top of the tree. */
  private static String queueName(String value) {
    // Names in other scripts would otherwise all come out alike, and share a queue.
    String ascii =
        NOT_ASCII
            .matcher(Normalizer.normalize(value, Normalizer.Form.NFC))
            .replaceAll(letter -> "u" + Integer.toHexString(letter.group().codePointAt(0)));
    String name =
        ascii.substring(0, Math.min(LONGEST_NAME, ascii.length())).replaceAll("^\\W|[^\\w.-]", "_");
    return name.equals(QueueConfig.ROOT) ? name + "_" : name;
  }

  private static String some(List<String> names) {
    return names.stream().limit(MOST_SHOWN).map(Texts::quote).collect(Collectors.joining(", "))
        + (names.size() > MOST_SHOWN ? " and " + (names.size() - MOST_SHOWN) + " more" : "");
  }

  private static InputException error(String problem) {
    return new InputException("", 0, problem);
  }
}
