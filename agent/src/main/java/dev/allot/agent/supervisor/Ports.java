package dev.allot.agent.supervisor;

import dev.allot.api.service.Serving;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The ports that one attempt was given.
 *
 * @param master a gang's, or 0
 */
public record Ports(int master, Map<String, Integer> named) {
  static final Ports NONE = new Ports(0, Map.of());

  static int wantedBy(Request.Start start) {
    return start.serving().ports().size() + (start.choosePort() ? 1 : 0);
  }

  /** All that an attempt wants, or none if too few are free. */
  static Ports assign(Request.Start start, List<Integer> free) {
    if (free.size() < wantedBy(start)) {
      return NONE;
    }
    Iterator<Integer> next = free.iterator();
    Map<String, Integer> named = new HashMap<>();
    start.serving().ports().forEach(name -> named.put(name, next.next()));
    return new Ports(start.choosePort() ? next.next() : 0, named);
  }

  void addTo(Set<Integer> given) {
    given.add(master);
    given.addAll(named.values());
  }

  /** Entries of the form NAME=VALUE. */
  List<String> variables() {
    List<String> variables = new ArrayList<>();
    named.forEach((name, port) -> variables.add(Serving.variableOf(name) + "=" + port));
    if (master != 0) {
      variables.add("MASTER_PORT=" + master);
    }
    return variables;
  }

  static Ports decode(Decoder in) {
    return new Ports(in.integer(), in.ports());
  }

  Encoder encode(Encoder out) {
    return out.number(master).ports(named);
  }
}
