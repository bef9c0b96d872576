package dev.allot.api.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Optional;

/** Builds values from Jackson's tokens. */
final class JsonReader {
  // Keys are users' text, so they stay out of tables that are shared between requests.
  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(JsonFactory.Feature.INTERN_FIELD_NAMES).build();

  private JsonReader() {}

  /** Empty unless the bytes are exactly one JSON object. */
  static Optional<Mapping> read(byte[] bytes) {
    try (JsonParser parser = FACTORY.createParser(bytes)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      Mapping top = mapping(parser, Place.top(line(parser)), 1);
      return parser.nextToken() == null ? Optional.of(top) : Optional.empty();
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  private static Value value(JsonParser parser, Place place, int depth) throws IOException {
    Document.checkNesting(depth, place.line());
    return switch (parser.currentToken()) {
      case START_OBJECT -> mapping(parser, place, depth);
      case START_ARRAY -> sequence(parser, place, depth);
      case VALUE_NULL -> new Scalar(place, null, true);
      default -> new Scalar(place, parser.getText(), false);
    };
  }

  private static Mapping mapping(JsonParser parser, Place place, int depth) throws IOException {
    Mapping mapping = new Mapping(place);
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      int line = line(parser);
      parser.nextToken();
      mapping.put(key, line, value(parser, place.key(key, line), depth + 1));
    }
    return mapping;
  }

  private static Sequence sequence(JsonParser parser, Place place, int depth) throws IOException {
    Sequence sequence = new Sequence(place);
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      sequence.add(value(parser, sequence.nextPlace(line(parser)), depth + 1));
    }
    return sequence;
  }

  private static int line(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }
}
