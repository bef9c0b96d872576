package dev.allot.cli.imports;

import dev.allot.api.format.InputException;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.ext.DefaultHandler2;
import org.xml.sax.helpers.LocatorImpl;

/** An XML element that knows its line. Reading one opens no other file and no address. */
final class Element {
  static final int MAX_BYTES = 16 << 20;
  private static final int MAX_NESTING = 32;

  private final String tag;
  private final int line;
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<Element> children = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();

  private Element(String tag, int line) {
    this.tag = tag;
    this.line = line;
  }

  /** The document's top element. */
  static Element read(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new InputException("", 0, "the input is larger than the limit of 16Mi");
    }
    Builder builder = new Builder();
    try {
      SAXParser parser = SAXParserFactory.newDefaultInstance().newSAXParser();
      parser.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
      parser.setProperty("http://xml.org/sax/properties/declaration-handler", builder);
      parser.parse(new ByteArrayInputStream(bytes), builder);
    } catch (SAXException | IOException e) {
      int line = e instanceof SAXParseException at ? at.getLineNumber() : 1;
      throw new InputException("", Math.max(line, 1), "cannot be read as XML: " + e.getMessage());
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
    return builder.document.children.getFirst();
  }

  String tag() {
    return tag;
  }

  int line() {
    return line;
  }

  Map<String, String> attributes() {
    return attributes;
  }

  List<Element> children() {
    return children;
  }

  /** The text directly inside, with its spaces, which have a meaning in an access list. */
  String text() {
    return text.toString();
  }

  /** Reads the text as a value of Allot's own files is read. */
  <T> T read(Function<Value, T> reader) {
    try {
      return reader.apply(Value.of(tag, trim(text())));
    } catch (InputException e) {
      throw error(e.problem());
    }
  }

  InputException error(String problem) {
    return new InputException("<" + tag + ">", line, problem);
  }

  /** Such as {@code <user name='ann'>}. */
  String describe() {
    String name = attributes.get("name");
    return "<" + tag + (name == null ? "" : " name=" + Texts.quote(name)) + ">";
  }

  /** Also takes off the no-break spaces that come with text pasted from a web page. */
  static String trim(String text) {
    return text.replaceAll("\\h", " ").strip();
  }

  private static final class Builder extends DefaultHandler2 {
    private final Element document = new Element("", 0);
    private final Deque<Element> open = new ArrayDeque<>(List.of(document));
    private Locator locator = new LocatorImpl();

    @Override
    public void setDocumentLocator(Locator locator) {
      this.locator = locator;
    }

    @Override
    public void startElement(String uri, String localName, String tag, Attributes attributes) {
      Element element = new Element(tag, locator.getLineNumber());
      if (open.size() > MAX_NESTING) {
        throw element.error("nested more than " + MAX_NESTING + " levels deep");
      } else if (tag.endsWith(":include")) {
        throw element.error("other files are not read; put the included text here");
      }
      for (int i = 0; i < attributes.getLength(); i++) {
        element.attributes.put(attributes.getQName(i), attributes.getValue(i));
      }
      open.getLast().children.add(element);
      open.addLast(element);
    }

    @Override
    public void endElement(String uri, String localName, String tag) {
      open.removeLast();
    }

    @Override
    public void characters(char[] characters, int start, int length) {
      open.getLast().text.append(characters, start, length);
    }

    @Override
    public void externalEntityDecl(String name, @Nullable String publicId, String systemId) {
      throw new InputException(
          "",
          locator.getLineNumber(),
          "the external entity " + Texts.quote(name) + " is not read; put its text here");
    }
  }
}
