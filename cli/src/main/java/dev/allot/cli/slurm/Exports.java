package dev.allot.cli.slurm;

import dev.allot.api.format.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What {@code --export} passes on.
 *
 * @param all whether every variable of the caller's goes
 * @param named those of the caller's that go in any case
 * @param assigned those that the option gives a value
 */
record Exports(boolean all, Set<String> named, Map<String, String> assigned) {
  static final Exports ALL = new Exports(true, Set.of(), Map.of());

  static Exports read(Value list, Map<String, String> callers) {
    if (list.text().equalsIgnoreCase("NONE")) {
      return new Exports(false, Set.of(), Map.of());
    }
    boolean all = false;
    Set<String> named = new HashSet<>();
    Map<String, String> assigned = new HashMap<>();
    for (String item : list.text().split(",", -1)) {
      String[] parts = item.split("=", 2);
      if (!parts[0].matches("[A-Za-z_]\\w*") || item.equalsIgnoreCase("NONE")) {
        throw list.error("must be NONE, or a list of ALL, NAME and NAME=VALUE");
      } else if (parts.length == 2) {
        assigned.put(parts[0], parts[1]);
      } else if (item.equalsIgnoreCase("ALL")) {
        all = true;
      } else {
        named.add(item);
      }
    }
    for (Map.Entry<String, String> variable : assigned.entrySet()) {
      String value = variable.getValue();
      if (all && !callers.getOrDefault(variable.getKey(), value).equals(value)) {
        throw list.error(
            variable.getKey()
                + " has another value in your environment, which sbatch's manual lets win; unset"
                + " it, or use 'allot submit --env'");
      }
    }
    return new Exports(all, named, assigned);
  }

  boolean passes(String name) {
    return all || named.contains(name);
  }
}
