package dev.allot.cli.imports;

import dev.allot.api.format.Texts;
import dev.allot.core.text.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The inside of {@code <allocations>} or of a {@code <queue>}. Whatever is neither a queue nor one
 * of the settings that the reader names is noted here, so nothing can be dropped silently.
 */
final class Section {
  private static final Map<String, String> OLD_NAMES =
      Map.of(
          "schedulingMode", "schedulingPolicy",
          "defaultQueueSchedulingMode", "defaultQueueSchedulingPolicy",
          "defaultPoolSchedulingMode", "defaultQueueSchedulingPolicy");

  private final Map<String, Element> settings = new HashMap<>();
  private final List<Element> queues = new ArrayList<>();

  Section(Element element, Set<String> known, Notes notes) {
    for (Element child : element.children()) {
      String name = OLD_NAMES.getOrDefault(child.tag(), child.tag());
      if (name.equals("queue") || name.equals("pool")) {
        queues.add(child);
      } else if (known.contains(name)) {
        keep(name, child, notes);
      } else {
        notes.leftOut(child, whyNot(child, known));
      }
    }
    String stray = Element.trim(element.text());
    if (!stray.isEmpty()) {
      notes.add(element, "the stray text " + Texts.quote(stray) + " is ignored");
    }
  }

  Optional<Element> get(String name) {
    return Optional.ofNullable(settings.get(name));
  }

  List<Element> queues() {
    return queues;
  }

  private void keep(String name, Element setting, Notes notes) {
    if (!setting.children().isEmpty() || !setting.attributes().isEmpty()) {
      throw setting.error("must hold a value, and no element or attribute");
    }
    Element earlier = settings.put(name, setting);
    if (earlier != null) {
      notes.leftOut(earlier, "line " + setting.line() + " sets it again");
    }
  }

  private static String whyNot(Element element, Set<String> known) {
    return switch (element.tag()) {
      case "maxRunningApps", "maxRunningJobs", "queueMaxAppsDefault", "poolMaxJobsDefault" ->
          "Allot limits a queue's resources, not the number of its jobs";
      case "user", "userMaxAppsDefault", "userMaxJobsDefault" ->
          "Allot has no limit for each user (maxRunningApps, maxRunningJobs)";
      case "maxAMShare", "queueMaxAMShareDefault" -> "Allot has no application masters";
      case "maxChildResources" -> "Allot makes no queues on demand";
      case "maxContainerAllocation" -> "only its queue's limit bounds a task's size";
      case "queuePlacementPolicy" ->
          "a job names any existing queue that its user has access to, or goes to 'default'; if"
              + " these rules kept people out of a queue, give it an access list";
      case "reservation",
          "reservation-agent",
          "reservation-planner",
          "reservation-policy",
          "aclAdministerReservations",
          "aclListReservations",
          "aclSubmitReservations" ->
          "Allot takes no bookings in advance";
      case "minMaps", "minReduces", "maxMaps", "maxReduces" ->
          "Hadoop 1's slots have no size; write a guarantee or a limit";
      case "minShare" -> "this is Spark's count of cores; write it as guarantee: {cpu: N}";
      case "property" -> "it belongs in yarn-site.xml, and YARN ignores it here";
      default ->
          "YARN does not read it here"
              + Suggestions.nearest(element.tag(), known)
                  .map(meant -> "; did you mean <" + meant + ">?")
                  .orElse("");
    };
  }
}
