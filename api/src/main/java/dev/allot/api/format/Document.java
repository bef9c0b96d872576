package dev.allot.api.format;

import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.Optional;

/** Reads the bytes of a YAML or JSON file into values that know their place. */
public final class Document {
  static final int MAX_NESTING = 32;

  private Document() {}

  /** The document's top-level mapping. Input of more than {@code maxBytes} is refused. */
  public static Mapping read(byte[] bytes, int maxBytes) {
    if (bytes.length > maxBytes) {
      throw new InputException(
          "", 0, "the input is larger than the limit of " + Units.format(Resources.DISK, maxBytes));
    }
    // JSON has a reader of its own, since YAML's is far slower and refuses some valid JSON.
    Optional<Mapping> json = JsonReader.read(bytes);
    return json.isPresent() ? json.get() : YamlReader.read(bytes);
  }

  static void checkNesting(int depth, int line) {
    if (depth > MAX_NESTING) {
      throw new InputException("", line, "nested more than " + MAX_NESTING + " levels deep");
    }
  }
}
