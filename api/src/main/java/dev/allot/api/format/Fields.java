package dev.allot.api.format;

import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Readers for the kinds of value that jobs, queues and nodes have in common. */
public final class Fields {
  /** The keys that {@link #node} reads. */
  public static final List<String> NODE_KEYS = List.of("resources", "labels");

  static final int MAX_NAME = 128;

  private static final int MAX_LABELS = 64;
  private static final int MAX_PATH = 255;
  private static final Pattern QUEUE_NAME = Pattern.compile("\\w[\\w.-]{0,62}");
  private static final Pattern NODE_NAME = Pattern.compile("\\w[\\w.-]{0,127}");
  private static final Pattern LABEL_NAME = Pattern.compile("\\w[\\w./-]{0,127}");

  private Fields() {}

  /** A node's resources and labels. Other keys of the mapping are left to the caller. */
  public static NodeSpec node(String name, Mapping node) {
    return new NodeSpec(
        name,
        resources(node.require("resources")),
        node.get("labels").map(Fields::labels).orElse(Map.of()));
  }

  public static String nodeName(Value value) {
    return matching(
        NODE_NAME,
        value.text(),
        value,
        "a node's name is up to 128 letters, digits, '_', '.' or '-'");
  }

  public static Resources resources(Value value) {
    return new Resources(byResource(value, Amounts::parse));
  }

  static Map<String, Quantity> quantities(Value value) {
    return byResource(value, Amounts::parseQuantity);
  }

  /** Amounts as a file has them. */
  static Map<String, String> toTree(Resources resources) {
    Map<String, String> tree = new TreeMap<>();
    resources.amounts().forEach((name, amount) -> tree.put(name, Amounts.exact(name, amount)));
    return tree;
  }

  public static Map<String, String> labels(Value value) {
    return byLabel(value, Fields::name);
  }

  static <T> Map<String, T> byLabel(Value value, Function<Value, T> reader) {
    Map<String, Value> entries = value.mapping().entries();
    if (entries.size() > MAX_LABELS) {
      throw value.error("has more than the limit of " + MAX_LABELS + " labels");
    }
    Map<String, T> labels = new HashMap<>();
    entries.forEach((name, label) -> labels.put(labelName(name, label), reader.apply(label)));
    return labels;
  }

  static String labelName(String name, Value at) {
    return matching(
        LABEL_NAME, name, at, "a label's name is up to 128 letters, digits, '_', '.', '/' or '-'");
  }

  /** Free text that is short and safe to show, such as a job's name. */
  public static String name(Value value) {
    String name = value.text().strip();
    if (name.isEmpty() || name.length() > MAX_NAME) {
      throw value.error("must have from 1 to " + MAX_NAME + " characters");
    } else if (!Texts.isPrintable(name)) {
      throw value.error(Texts.quote(name) + " has a control character or an invisible one");
    }
    return name;
  }

  static String queuePath(String path, Value at) {
    if (path.length() > MAX_PATH) {
      throw at.error("a queue's path has at most " + MAX_PATH + " characters");
    }
    String[] names = path.split("/", -1);
    if (names.length > QueueConfig.MAX_DEPTH) {
      throw at.error("a queue's path has at most " + QueueConfig.MAX_DEPTH + " levels");
    } else if (names[0].equals(QueueConfig.ROOT)) {
      throw at.error("'root' is reserved for the top of the tree; paths start below it");
    }
    for (String name : names) {
      if (!QUEUE_NAME.matcher(name).matches()) {
        throw at.error(
            Texts.quote(path)
                + " is not a queue's path: names of up to 63 letters, digits, '_', '.' or '-',"
                + " joined by '/'");
      }
    }
    return path;
  }

  private static String matching(Pattern pattern, String name, Value at, String rule) {
    if (!pattern.matcher(name).matches()) {
      throw at.error(Texts.quote(name) + " is not allowed: " + rule);
    }
    return name;
  }

  private static <T> Map<String, T> byResource(Value value, BiFunction<String, String, T> parser) {
    Map<String, Value> entries = value.mapping().entries();
    if (entries.size() > ResourceNames.MAX_NAMES) {
      throw value.error("names more than the limit of " + ResourceNames.MAX_NAMES + " resources");
    }
    Map<String, T> amounts = new HashMap<>();
    entries.forEach(
        (name, amount) -> {
          ResourceNames.check(name, amount);
          amounts.put(name, amount.parse(text -> parser.apply(name, text)));
        });
    return amounts;
  }
}
