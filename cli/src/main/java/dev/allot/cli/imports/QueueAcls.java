package dev.allot.cli.imports;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A queue's access rules. YARN admits whoever is listed on the queue or on any ancestor, whereas in
 * Allot the nearest list of submitters decides, so each list takes in the names above it. Where the
 * two cannot agree, the result admits fewer.
 *
 * @param keys what the queue's {@code access} holds
 * @param named the submitters that are listed by name here or above
 * @param open whether YARN lets everyone submit here
 */
record QueueAcls(Map<String, List<String>> keys, Set<String> named, boolean open) {
  static QueueAcls ofRoot(Section root, Notes notes) {
    if (root.get("aclAdministerApps").isEmpty()) {
      notes.add(
          "the root has no <aclAdministerApps>, so YARN lets everyone submit to and administer"
              + " every queue; Allot grants only what is listed");
    }
    return new QueueAcls(Map.of(), Set.of(), false)
        .below(root, notes)
        .openIf(root.get("aclSubmitApps").isEmpty());
  }

  /** The rules of a child of this queue. */
  QueueAcls below(Section child, Notes notes) {
    Map<String, List<String>> stated = new LinkedHashMap<>();
    Set<String> names = named;
    boolean everyone = false;
    Element submit = child.get("aclSubmitApps").orElse(null);
    if (submit != null) {
      Set<String> listed = Acl.read(submit, notes);
      everyone = listed.contains(Acl.EVERYONE);
      if (!everyone) {
        names = new LinkedHashSet<>(listed);
        names.addAll(named);
        if (open) {
          notes.add(submit, "it binds in Allot, though YARN admits everyone through a queue above");
        }
      }
      stated.put("submit", new ArrayList<>(everyone ? listed : names));
    }
    Element administer = child.get("aclAdministerApps").orElse(null);
    if (administer != null) {
      Set<String> listed = Acl.read(administer, notes);
      if (listed.contains(Acl.EVERYONE)) {
        notes.add(administer, "as in YARN, everyone may submit and cancel any job from here down");
      }
      stated.put("administer", new ArrayList<>(listed));
    }
    return new QueueAcls(stated, names, open || everyone);
  }

  /** For a parent without children, which Allot would take for a leaf. */
  QueueAcls closed() {
    Map<String, List<String>> closed = new LinkedHashMap<>(keys);
    closed.put("submit", new ArrayList<>());
    return new QueueAcls(closed, named, open);
  }

  private QueueAcls openIf(boolean condition) {
    return new QueueAcls(keys, named, open || condition);
  }
}
