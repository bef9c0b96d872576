package dev.allot.cli.manual;

import static dev.allot.cli.harness.Sandbox.CHECKOUT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a newcomer pastes into a shell, pasted into one. Every command must succeed. */
class WalkthroughIT {
  private static final String END = "end of block ";

  @AutoClose private final Sandbox box = new Sandbox();
  private int port;

  WalkthroughIT() throws IOException {}

  /** The only difference from a user's {@code allot} is that {@code up} takes a free port. */
  @BeforeEach
  void install() throws IOException {
    try (ServerSocket socket = new ServerSocket(0)) {
      port = socket.getLocalPort();
    }
    box.write(
        "allot",
        """
        #!/bin/sh
        [ "$1" = up ] && set -- "$@" --port %d
        exec '%s' "$@"
        """
            .formatted(port, Sandbox.LAUNCHER));
    Files.setPosixFilePermissions(box.file("allot"), PosixFilePermissions.fromString("rwx------"));
    Files.createSymbolicLink(box.file("examples"), CHECKOUT.resolve("examples"));
    box.export("PATH", box.file("") + ":" + System.getenv("PATH"));
  }

  @Test
  void gettingStartedPrintsWhatItSays() throws IOException {
    Path page = CHECKOUT.resolve("docs/getting-started.md");

    assertThat(follow(Page.read(page).find(FencedCodeBlock.class))).contains("Would be preempted");
  }

  @Test
  void theReadmeLendsExplainsAndPreempts() throws IOException {
    Node node =
        Page.read(CHECKOUT.resolve("README.md")).find(Heading.class).stream()
            .filter(heading -> Page.text(heading).equals("Use it"))
            .findFirst()
            .orElseThrow();
    while (!(node instanceof FencedCodeBlock)) {
      node = node.getNext();
    }

    assertThat(follow(List.of((FencedCodeBlock) node)))
        .contains("Web page", Files.readString(Path.of("/proc/sys/kernel/hostname")))
        .containsSubsequence(
            "In the way:", "2 (sleep)", "guarantee", "job 2 cancel", "checks passed");
  }

  /** Runs the shell blocks, checks each text block against the one before, and returns it all. */
  private String follow(List<FencedCodeBlock> blocks) throws IOException {
    StringBuilder script = new StringBuilder("set -e\n");
    List<String> expected = new ArrayList<>();
    for (FencedCodeBlock block : blocks) {
      String info = block.getInfo();
      if (info.equals("sh")) {
        script.append(block.getLiteral().replace("head1:7470", "127.0.0.1:" + port));
        script.append("echo " + END).append(expected.size()).append('\n');
        expected.add("");
      } else if (info.equals("text")) {
        expected.set(expected.size() - 1, block.getLiteral());
      } else if (info.startsWith("yaml ")) {
        box.write(info.substring("yaml ".length()), block.getLiteral());
      } else {
        assertThat(info).endsWith(" skip");
      }
    }
    Running shell = box.shell(script.toString());
    for (int i = 0; i < expected.size(); i++) {
      String printed = shell.says(END + i).out().split(END + "\\d+\n", -1)[i];
      assertThat(printed.replaceAll(" +", " ")).containsPattern(pattern(expected.get(i)));
    }
    return shell.exits(0).out();
  }

  /** Whole lines, in which {@code …} stands for anything and columns may have any width. */
  private static String pattern(String text) {
    return "(?m)(\\A|^)"
        + Stream.of(text.replaceAll(" +", " ").split("…", -1))
            .map(Pattern::quote)
            .collect(joining(".*"));
  }
}
