package dev.allot.cli.imports;

import dev.allot.api.format.Texts;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Hadoop's access lists: users, one space, then groups. */
final class Acl {
  static final String EVERYONE = "everyone";

  /** Has no colon, so no user's name can be taken for a group's. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.@-]{0,63}");

  private Acl() {}

  /** The entries as a queue file has them. A name that cannot be kept as it is, is left out. */
  static Set<String> read(Element element, Notes notes) {
    Set<String> entries = new LinkedHashSet<>();
    String[] parts = element.text().split(" ", 2);
    for (int i = 0; i < parts.length; i++) {
      if (parts[i].trim().equals("*")) {
        return Set.of(EVERYONE);
      }
      for (String written : parts[i].split("[,\n]", -1)) {
        String name = written.trim();
        if (NAME.matcher(name).matches() && !name.equalsIgnoreCase(EVERYONE)) {
          entries.add(i == 0 ? name : "group:" + name);
        } else if (!name.isEmpty()) {
          notes.add(element, Texts.quote(name) + " cannot be a name in Allot, and gets no access");
        }
      }
    }
    if (parts.length > 1
        && !parts[1].isBlank()
        && (parts[0].endsWith(",") || parts[0].endsWith("\n"))) {
      notes.add(element, "the names after the first space are groups, as YARN reads them");
    }
    return entries;
  }
}
