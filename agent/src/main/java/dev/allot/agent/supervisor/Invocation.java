package dev.allot.agent.supervisor;

import java.util.ArrayList;
import java.util.List;

/** A command, where it runs, and its variables as NAME=VALUE. */
record Invocation(List<String> command, String directory, List<String> environment) {
  /** Another command in the same place, with some variables added or replaced. */
  Invocation beside(List<String> other, List<String> variables) {
    List<String> all = new ArrayList<>(environment);
    for (String variable : variables) {
      all.removeIf(old -> old.startsWith(nameOf(variable) + "="));
      all.add(variable);
    }
    return new Invocation(other, directory, all);
  }

  static String nameOf(String variable) {
    return variable.substring(0, variable.indexOf('='));
  }

  @Override
  public String toString() {
    return "Invocation" + command;
  }
}
