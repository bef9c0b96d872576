package dev.allot.cli.imports;

import static java.util.Objects.requireNonNull;

import dev.allot.api.format.Mapping;
import dev.allot.api.format.QueueFile;
import dev.allot.api.format.Texts;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Walks the queues of a fair-scheduler.xml, and builds a queue file's maps and lists from them. */
final class Allocations {
  private static final Set<String> TOP_SETTINGS =
      Set.of(
          "defaultMinSharePreemptionTimeout",
          "defaultFairSharePreemptionTimeout",
          "fairSharePreemptionTimeout",
          "defaultFairSharePreemptionThreshold",
          "defaultQueueSchedulingPolicy",
          "queueMaxResourcesDefault");
  private static final Set<String> QUEUE_SETTINGS =
      Set.of(
          "minResources",
          "maxResources",
          "weight",
          "schedulingPolicy",
          "minSharePreemptionTimeout",
          "fairSharePreemptionTimeout",
          "fairSharePreemptionThreshold",
          "allowPreemptionFrom",
          "aclSubmitApps",
          "aclAdministerApps");

  private final Notes notes;
  private final Section top;
  private final YarnPolicy defaultPolicy;
  private final Map<String, Quantity> defaultMaximum;

  private final Map<String, Map<String, Object>> queues = new LinkedHashMap<>();
  private final Map<String, Quota> quotas = new HashMap<>();
  private final Map<String, Object> preemption;
  private boolean reclaims;
  private boolean sharesMemoryOnly;
  private boolean sharesAmongApplications;

  Allocations(Element allocations, Notes notes) {
    this.notes = notes;
    top = new Section(allocations, TOP_SETTINGS, notes);
    defaultPolicy =
        top.get("defaultQueueSchedulingPolicy")
            .map(policy -> YarnPolicy.read(policy, notes))
            .orElse(YarnPolicy.FAIR);
    defaultMaximum =
        top.get("queueMaxResourcesDefault")
            .map(maximum -> YarnResources.read(maximum, notes))
            .orElse(Map.of());
    preemption = YarnPreemption.defaults(top, notes);
  }

  Map<String, Object> convert() {
    Map<String, Object> file = new LinkedHashMap<>();
    Section root = root();
    putPreemption(file, preemption);
    QueueAcls access = QueueAcls.ofRoot(root, notes);
    putUnlessEmpty(file, "access", access.keys());
    sharesMemoryOnly = policy(root, /* leaf= */ false) != YarnPolicy.DRF;
    root.queues().forEach(queue -> add(queue, "", access));

    Map<String, Object> entries = new LinkedHashMap<>();
    queues.forEach(
        (path, keys) -> {
          Map<String, Object> entry = new LinkedHashMap<>();
          Quota quota = requireNonNull(quotas.get(path));
          putUnlessEmpty(entry, "guarantee", quota.guarantee());
          putUnlessEmpty(entry, "limit", quota.limit());
          entry.putAll(keys);
          entries.put(path, entry);
        });
    if (entries.isEmpty()) {
      entries.put(QueueConfig.DEFAULT_QUEUE, new HashMap<>());
      notes.add("the file declares no queue, so there is only 'default'");
      top.get("queueMaxResourcesDefault").ifPresent(it -> notes.leftOut(it, "there is no queue"));
    } else if (!entries.containsKey(QueueConfig.DEFAULT_QUEUE)) {
      notes.add("there is no queue 'default', so every job must name its queue");
    }
    file.put("queues", entries);
    noteDifferences();
    return file;
  }

  /** The queue named root if the file has one, and else the file's top. */
  private Section root() {
    for (Element queue : top.queues()) {
      if (name(queue).equalsIgnoreCase(QueueConfig.ROOT)) {
        if (top.queues().size() > 1) {
          throw queue.error("a queue named root must be the only one at the top");
        }
        Section root = new Section(queue, QUEUE_SETTINGS, notes);
        for (String setting : List.of("minResources", "maxResources", "weight")) {
          root.get(setting).ifPresent(it -> notes.leftOut(it, "the root is the whole cluster"));
        }
        preemption.putAll(YarnPreemption.of(root, notes));
        return root;
      }
    }
    return top;
  }

  private Quota add(Element element, String prefix, QueueAcls above) {
    String path = path(element, prefix);
    Section section = new Section(element, QUEUE_SETTINGS, notes);
    Map<String, Object> keys = new LinkedHashMap<>();
    if (queues.putIfAbsent(path, keys) != null) {
      throw element.error("the queue " + Texts.quote(path) + " is declared twice");
    } else if (queues.size() > QueueConfig.MAX_QUEUES) {
      throw element.error("is past the limit of " + QueueConfig.MAX_QUEUES + " queues");
    }
    section
        .get("weight")
        .map(weight -> weight.read(value -> value.number(0, 1_000_000_000_000L)))
        .filter(weight -> weight != 1)
        .ifPresent(weight -> keys.put("weight", weight));

    boolean childless = section.queues().isEmpty();
    boolean leaf = childless && !"parent".equals(element.attributes().get("type"));
    YarnPolicy policy = policy(section, leaf);
    if (leaf && policy != YarnPolicy.FIFO) {
      keys.put("policy", "fair");
      sharesAmongApplications = true;
    }
    sharesMemoryOnly |= !leaf && policy != YarnPolicy.DRF;
    putPreemption(keys, YarnPreemption.of(section, notes));

    QueueAcls access = above.below(section, notes);
    if (childless && !leaf) {
      notes.add(
          element, "Allot makes no queues on demand, so it is closed until you add its children");
      access = access.closed();
    }
    putUnlessEmpty(keys, "access", access.keys());

    Quota quota = new Quota(element, notes);
    quotas.put(path, quota);
    section.get("minResources").ifPresent(quota::setMinimum);
    quota.setMaximum(
        section.get("maxResources").map(it -> YarnResources.read(it, notes)).orElse(defaultMaximum),
        policy == YarnPolicy.DRF);
    for (Element child : section.queues()) {
      quota.addChild(add(child, path + "/", access));
    }
    List.of(Resources.CPU, Resources.MEMORY, Resources.GPU).forEach(quota::settle);
    return quota;
  }

  private String path(Element queue, String prefix) {
    String name = name(queue);
    if (name.isEmpty() || name.contains(".") || name.contains("/")) {
      throw queue.error("needs a name without '.' or '/', as in <queue name=\"research\">");
    }
    queue.attributes().keySet().stream()
        .filter(attribute -> !attribute.equals("name") && !attribute.equals("type"))
        .forEach(it -> notes.add(queue, "YARN does not read the attribute " + Texts.quote(it)));
    String path = prefix + name;
    // A queue file's own rules for paths, so that a refusal has this line.
    queue.read(_ -> QueueFile.queues(Mapping.empty().with(path, Mapping.empty())));
    return path;
  }

  /** A queue takes the file's default, not its parent's policy. */
  private YarnPolicy policy(Section queue, boolean leaf) {
    Optional<Element> stated = queue.get("schedulingPolicy");
    YarnPolicy policy = stated.map(it -> YarnPolicy.read(it, notes)).orElse(defaultPolicy);
    if (policy == YarnPolicy.FIFO && !leaf && stated.isPresent()) {
      throw stated.get().error("fifo orders only a leaf, and this queue is a parent");
    }
    return policy;
  }

  private void putPreemption(Map<String, Object> queue, Map<String, Object> settings) {
    putUnlessEmpty(queue, "preemption", settings);
    reclaims |=
        settings.entrySet().stream()
            .anyMatch(
                it ->
                    it.getKey().endsWith("_timeout")
                        && !it.getValue().equals(YarnPreemption.NEVER));
  }

  private void noteDifferences() {
    if (sharesMemoryOnly && queues.size() > 1) {
      notes.add(
          "YARN's policy 'fair' shares out only memory; Allot compares dominant shares, as 'drf'"
              + " does");
    }
    if (sharesAmongApplications) {
      notes.add("a leaf with 'policy: fair' is shared among its users, not among its applications");
    }
    notes.add(
        reclaims
            ? "preemption is on; if yarn.scheduler.fair.preemption was off in yarn-site.xml, add"
                + " 'enabled: false' under 'preemption'"
            : "no preemption timeout is set, so as in YARN nothing is taken back; remove the"
                + " 'never' timeouts to enforce guarantees");
  }

  private static String name(Element queue) {
    return Element.trim(queue.attributes().getOrDefault("name", ""));
  }

  private static void putUnlessEmpty(Map<String, Object> keys, String key, Map<String, ?> value) {
    if (!value.isEmpty()) {
      keys.put(key, value);
    }
  }
}
