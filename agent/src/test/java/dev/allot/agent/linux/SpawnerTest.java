package dev.allot.agent.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpawnerTest {
  @Test
  void aProgramNeverRunsIfItsProcessCouldNotBeConfined(@TempDir Path directory) throws IOException {
    Spawner spawner = new Spawner();
    List<String> command = List.of("sh", "-c", ": > ran");
    Map<String, String> reasons =
        Map.of(
            "/dev/full",
            "cannot write /dev/full",
            directory + "/absent",
            "cannot open " + directory + "/absent");

    reasons.forEach(
        (file, reason) -> {
          var setting =
              new Spawner.Setting(
                  directory.toString(), List.of(), null, Map.of(file, "0"), false, List.of());
          assertThatThrownBy(() -> spawner.spawn("/bin/sh", command, setting, 2, 2))
              .hasMessageStartingWith(reason);
        });

    assertThat(directory).isEmptyDirectory();
  }
}
