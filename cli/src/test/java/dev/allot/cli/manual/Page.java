package dev.allot.cli.manual;

import static dev.allot.cli.harness.Sandbox.CHECKOUT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** The README, or a page under {@code docs}. */
public record Page(Path file, Node document) {
  private static final Parser MARKDOWN =
      Parser.builder()
          .extensions(List.of(TablesExtension.create()))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
          .build();

  public static List<Page> all() {
    return Stream.concat(Stream.of(CHECKOUT.resolve("README.md")), files("docs", ".md").stream())
        .map(Page::read)
        .toList();
  }

  public static Page read(Path file) {
    return new Page(file, MARKDOWN.parse(contents(file)));
  }

  public static List<Path> files(String directory, String ending) {
    try (Stream<Path> files = Files.walk(CHECKOUT.resolve(directory))) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String contents(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** In the order of the page. */
  public <T extends Node> List<T> find(Class<T> type) {
    return below(document).stream().filter(type::isInstance).map(type::cast).toList();
  }

  public List<String> anchors() {
    IdGenerator ids = IdGenerator.builder().build();
    return find(Heading.class).stream().map(Page::text).map(ids::generateId).toList();
  }

  /** Such as {@code docs/jobs.md:12}. */
  public String place(Node node) {
    return CHECKOUT.relativize(file) + ":" + (node.getSourceSpans().getFirst().getLineIndex() + 1);
  }

  public static String text(Node node) {
    return below(node).stream()
        .map(
            part ->
                switch (part) {
                  case Text text -> text.getLiteral();
                  case Code code -> code.getLiteral();
                  default -> "";
                })
        .collect(Collectors.joining());
  }

  private static List<Node> below(Node parent) {
    List<Node> nodes = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      nodes.add(child);
      nodes.addAll(below(child));
    }
    return nodes;
  }
}
