package dev.allot.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Sandbox;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.junit.jupiter.api.Test;

class LinksTest {
  @Test
  void everyLinkWithinTheProjectLeadsSomewhere() {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.all()) {
      Map<Node, String> destinations = new LinkedHashMap<>();
      page.find(Link.class).forEach(link -> destinations.put(link, link.getDestination()));
      page.find(Image.class).forEach(image -> destinations.put(image, image.getDestination()));
      destinations.forEach(
          (node, destination) -> {
            if (!resolves(page, destination)) {
              broken.add(page.place(node) + ": " + destination);
            }
          });
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeLinksToEveryPage() {
    List<Path> linked =
        Page.read(Sandbox.CHECKOUT.resolve("README.md")).find(Link.class).stream()
            .map(link -> Sandbox.CHECKOUT.resolve(link.getDestination()))
            .toList();

    assertThat(linked).containsAll(Page.files("docs", ".md"));
  }

  private static boolean resolves(Page page, String destination) {
    URI link = URI.create(destination);
    if (link.isAbsolute()) {
      return true;
    }
    Path file = link.getPath().isEmpty() ? page.file() : page.file().resolveSibling(link.getPath());
    return Files.exists(file)
        && (link.getFragment() == null || Page.read(file).anchors().contains(link.getFragment()));
  }
}
