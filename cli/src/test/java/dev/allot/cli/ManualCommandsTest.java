package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Sandbox;
import dev.allot.cli.manual.Page;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.ParameterException;

/** Every command line in the manual, the examples and the help is one that the parser accepts. */
class ManualCommandsTest {
  /** From {@code allot} where a shell would take it for a command, to that command's end. */
  private static final Pattern COMMAND =
      Pattern.compile(
          "(?m)(?:^[ #]*|[;&|(] *)(?:\\w+=\\S* +|sudo +)*(?:\\./|bin/)?allot +"
              + "((?:'[^']*'|\"[^\"]*\"|[^;&|()<>#…\\n])+)");

  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+");

  private final CommandLine allot = Allot.everything();

  /** A mention in running text may leave out what is required; a line in a block may not. */
  private record Example(String place, String text, boolean complete) {}

  @Test
  void everyCommandLineParses() {
    List<Example> lines =
        examples().stream()
            .flatMap(
                example ->
                    COMMAND
                        .matcher(example.text().replace("\\\n", " "))
                        .results()
                        .map(
                            line ->
                                new Example(example.place(), line.group(1), example.complete())))
            .toList();

    assertThat(lines).hasSizeGreaterThan(150);
    assertThat(
            lines.stream().flatMap(line -> objection(line).map(why -> line + ": " + why).stream()))
        .isEmpty();
  }

  @Test
  void theReferenceHasARowForEveryCommand() {
    List<String> cells =
        Page.read(Sandbox.CHECKOUT.resolve("docs/cli.md")).find(TableRow.class).stream()
            .map(row -> Page.text(row.getFirstChild()))
            .toList();

    assertThat(allot.getSubcommands())
        .allSatisfy(
            (name, command) ->
                assertThat(cells)
                    .as(name)
                    .anySatisfy(
                        cell ->
                            assertThat(cell.split("[ ,;]+"))
                                .contains(name)
                                .containsAll(command.getSubcommands().keySet())));
  }

  private List<Example> examples() {
    List<Example> examples = new ArrayList<>();
    for (Page page : Page.all()) {
      for (FencedCodeBlock block : page.find(FencedCodeBlock.class)) {
        examples.add(new Example(page.place(block), block.getLiteral(), true));
      }
      for (Code code : page.find(Code.class)) {
        examples.add(new Example(page.place(code), code.getLiteral(), false));
      }
    }
    for (Path file : Page.files("examples", ".yaml")) {
      examples.add(new Example("examples/" + file.getFileName(), Page.contents(file), true));
    }
    for (CommandLine command : withSubcommands(allot).toList()) {
      String[] footer = command.getCommandSpec().usageMessage().footer();
      examples.add(
          new Example(command.getCommandName() + " --help", String.join("\n", footer), true));
    }
    return examples;
  }

  private static Stream<CommandLine> withSubcommands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(ManualCommandsTest::withSubcommands));
  }

  private Optional<String> objection(Example line) {
    String[] words =
        WORD.matcher(line.text())
            .results()
            .map(word -> word.group().replaceAll("['\"]", ""))
            .map(word -> word.equals("COMMAND") ? "run" : word.equals("N") ? "1" : word)
            .toArray(String[]::new);
    try {
      allot.parseArgs(words);
      return Optional.empty();
    } catch (MissingParameterException e) {
      return Optional.of(e.getMessage()).filter(_ -> line.complete());
    } catch (ParameterException e) {
      return Optional.of(e.getMessage());
    }
  }
}
