package dev.allot.api.format;

import org.jspecify.annotations.Nullable;

/**
 * A single value. YAML's {@code null} still has its text, for use as an argument; JSON's has none.
 */
final class Scalar extends Value {
  private final @Nullable String text;
  private final boolean isNull;

  Scalar(Place place, @Nullable String text, boolean isNull) {
    super(place);
    this.text = text;
    this.isNull = isNull;
  }

  @Override
  public boolean isNull() {
    return isNull;
  }

  @Override
  public String text() {
    if (text == null) {
      throw error("expected a value but found null");
    }
    return text;
  }

  @Override
  String describe() {
    return text == null || text.isEmpty() ? "nothing" : Texts.quote(text);
  }
}
