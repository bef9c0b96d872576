package dev.allot.api.format;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A list of values. */
final class Sequence extends Value {
  private final List<Value> items = new ArrayList<>();

  Sequence(Place place) {
    super(place);
  }

  Place nextPlace(int line) {
    return place.index(items.size(), line);
  }

  void add(Value item) {
    items.add(item);
  }

  @Override
  public List<Value> list() {
    return Collections.unmodifiableList(items);
  }

  @Override
  String describe() {
    return "a list";
  }
}
