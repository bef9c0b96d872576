package dev.allot.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds values from SnakeYAML's events, which are not yet typed and so keep their text. */
final class YamlReader {
  /** How many characters aliases may add to a document, counting one for each value too. */
  private static final long MAX_ALIASED = 4 << 20;

  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final String TEXT_TAG = "tag:yaml.org,2002:str";

  private record Anchored(Value value, long size) {}

  private final Parser parser;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long size;
  private long aliased;

  private YamlReader(byte[] bytes) {
    // With the default buffer of 1 KiB, the time to scan one long scalar is quadratic.
    LoadSettings settings =
        LoadSettings.builder()
            .setBufferSize(bytes.length + 1024)
            .setCodePointLimit(Integer.MAX_VALUE)
            .build();
    YamlUnicodeReader text = new YamlUnicodeReader(new ByteArrayInputStream(bytes));
    parser = new ParserImpl(settings, new StreamReader(settings, text));
  }

  static Mapping read(byte[] bytes) {
    try {
      return new YamlReader(bytes).onlyDocument();
    } catch (MarkedYamlEngineException e) {
      int line = line(e.getProblemMark());
      int begun = line(e.getContextMark());
      String context =
          begun == 0 || begun == line ? "" : " (" + e.getContext() + " from line " + begun + ")";
      throw new InputException(
          "",
          line,
          "not valid YAML or JSON: "
              + Texts.excerpt(e.getProblem() + context)
              + likelyCause(bytes, line));
    } catch (ReaderException e) {
      throw new InputException(
          "",
          0,
          String.format(
              "character %d is the control character U+%04X; save the file as plain UTF-8 text",
              e.getPosition() + 1, e.getCodePoint()));
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw new InputException(
          "",
          0,
          e.getCause() instanceof CharacterCodingException
              ? "the text is not UTF-8; save the file as UTF-8"
              : "not valid YAML or JSON: " + Texts.excerpt(String.valueOf(e.getMessage())));
    }
  }

  /** Two slips that the parser can only report by their effect, a line or so later. */
  private static String likelyCause(byte[] bytes, int errorLine) {
    int first = Math.max(1, errorLine - 1);
    List<String> lines = new String(bytes, UTF_8).lines().skip(first - 1).limit(2).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).contains("\u00a0")) {
        return "; line " + (first + i) + " has a no-break space where a plain one may belong";
      } else if (lines.get(i).strip().startsWith("//")) {
        return "; comments start with '#', not '//'";
      }
    }
    return "";
  }

  private Mapping onlyDocument() {
    Optional<Value> only = Optional.empty();
    parser.next();
    while (!skip(Event.ID.StreamEnd)) {
      parser.next();
      Value document = value(Place.top(nextLine()), 1);
      parser.next();
      if (!document.isNull()) {
        if (only.isPresent()) {
          throw document.error("a second document starts here; a file holds only one");
        }
        only = Optional.of(document);
      }
    }
    return only.orElseThrow(() -> new InputException("", 0, "the input is empty")).mapping();
  }

  private Value value(Place place, int depth) {
    Document.checkNesting(depth, place.line());
    NodeEvent event = (NodeEvent) parser.next();
    if (event instanceof AliasEvent alias) {
      return resolve(alias.getAlias().getValue(), place);
    }
    long sizeBefore = size++;
    Value value;
    if (event instanceof ScalarEvent scalar) {
      checkTag(scalar.getTag(), place);
      String text = scalar.getValue();
      size += text.length();
      value = new Scalar(place, text, scalar.isPlain() && NULLS.contains(text));
    } else {
      checkTag(((CollectionStartEvent) event).getTag(), place);
      value =
          event.getEventId() == Event.ID.MappingStart
              ? mapping(place, depth)
              : sequence(place, depth);
    }
    event
        .getAnchor()
        .ifPresent(name -> anchors.put(name.getValue(), new Anchored(value, size - sizeBefore)));
    return value;
  }

  private Mapping mapping(Place place, int depth) {
    Mapping mapping = new Mapping(place);
    List<Value> inherited = List.of();
    while (!skip(Event.ID.MappingEnd)) {
      int line = nextLine();
      boolean plain = parser.peekEvent() instanceof ScalarEvent scalar && scalar.isPlain();
      String key = value(place.onLine(line), depth + 1).text();
      Value value = value(place.key(key, line), depth + 1);
      if (!plain || !key.equals("<<")) {
        mapping.put(key, line, value);
      } else if (inherited.isEmpty()) {
        inherited = value instanceof Sequence ? value.list() : List.of(value);
      } else {
        throw place.key(key, line).error("appears twice; write <<: [*first, *second]");
      }
    }
    inherited.forEach(other -> mapping.inherit(other.mapping()));
    return mapping;
  }

  private Sequence sequence(Place place, int depth) {
    Sequence sequence = new Sequence(place);
    while (!skip(Event.ID.SequenceEnd)) {
      sequence.add(value(sequence.nextPlace(nextLine()), depth + 1));
    }
    return sequence;
  }

  private Value resolve(String name, Place place) {
    Anchored anchored = anchors.get(name);
    if (anchored == null) {
      throw place.error(Texts.quote("*" + name) + " names no anchor; if it is text, quote it");
    }
    size += anchored.size();
    aliased += anchored.size();
    if (aliased > MAX_ALIASED) {
      throw place.error("aliases expand to more than " + MAX_ALIASED + " characters");
    }
    return anchored.value();
  }

  private static void checkTag(Optional<String> tag, Place place) {
    if (tag.isPresent() && !tag.get().equals(TEXT_TAG)) {
      throw place.error("YAML tags are not supported; quote text that starts with '!'");
    }
  }

  private boolean skip(Event.ID id) {
    boolean found = parser.checkEvent(id);
    if (found) {
      parser.next();
    }
    return found;
  }

  private int nextLine() {
    return line(parser.peekEvent().getStartMark());
  }

  private static int line(Optional<Mark> mark) {
    return mark.map(at -> at.getLine() + 1).orElse(0);
  }
}
