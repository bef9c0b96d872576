package dev.allot.api.format;

import org.jspecify.annotations.Nullable;

/** Where a value stands in its document. The field's name is only spelled out for an error. */
record Place(@Nullable Place parent, String step, boolean indexed, int line) {
  static Place top(int line) {
    return new Place(null, "", false, line);
  }

  Place key(String key, int keyLine) {
    return new Place(this, key, false, keyLine);
  }

  Place index(int index, int itemLine) {
    return new Place(this, Integer.toString(index), true, itemLine);
  }

  Place onLine(int otherLine) {
    return new Place(parent, step, indexed, otherLine);
  }

  String field() {
    if (parent == null) {
      return "";
    }
    String above = parent.field();
    if (indexed) {
      return above + "[" + step + "]";
    }
    return (above.isEmpty() ? "" : above + ".") + Texts.excerpt(step);
  }

  InputException error(String problem) {
    return new InputException(field(), line, problem);
  }
}
