package dev.allot.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.wire.EventLine;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every file under {@code scenarios/} must hold. */
class ScenariosTest {
  static Stream<Path> scenarios() throws IOException, URISyntaxException {
    try (Stream<Path> files =
        Files.list(Path.of(ScenariosTest.class.getResource("/scenarios").toURI()))) {
      return files.sorted().toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void holds(Path file) throws IOException {
    Simulation simulation =
        Simulation.run(ScenarioFile.read(Files.readAllBytes(file)), Simulation.Observer.NONE);

    assertThat(simulation.checks()).as("checks in %s", file.getFileName()).isPositive();
    assertThat(simulation.failures())
        .as("%s: %s", file.getFileName(), simulation.scenario().about())
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void givesTheSameEventsEveryTime(Path file) throws IOException {
    assertThat(eventsOf(file)).isNotEmpty().isEqualTo(eventsOf(file));
  }

  private static List<EventLine> eventsOf(Path file) throws IOException {
    List<EventLine> lines = new ArrayList<>();
    Simulation.run(
        ScenarioFile.read(Files.readAllBytes(file)),
        new Simulation.Observer() {
          @Override
          public void event(Supplier<EventLine> line) {
            lines.add(line.get());
          }
        });
    return lines;
  }
}
