package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * {@code ./allot} in a fresh clone. To be quick, its Maven hands over the jars that the real one
 * has just made, and its training fails at once.
 */
class LauncherIT {
  private static final String CLONE =
      """
      set -e
      mkdir -p bin 'a clone/cli/src/main'
      cp -R "${ALLOT%/*}"/{allot,pom.xml,.mvn,dist,tools} 'a clone'
      touch 'a clone/cli/pom.xml'
      echo 'exit 1' > 'a clone/dist/bin/allot-train'
      cat > bin/mvn <<END
      #!/bin/bash
      echo called >> '$PWD/builds'
      [ -e cli/src/main/Broken.java ] && echo '[ERROR] Broken.java:[1,1] no' && exit 1
      mkdir cli/target && cp '${ALLOT%/*}'/cli/target/{allot.jar,classpath} cli/target
      END
      chmod +x bin/mvn
      """;

  @AutoClose private Sandbox box;

  @BeforeEach
  void open() throws IOException {
    box = new Sandbox();
    box.shell(CLONE).exits(0);
    box.export("PATH", box.file("bin") + ":" + System.getenv("PATH"));
  }

  @Test
  void buildsOnceForCallsAtTheSameTimeAndNeverRunsOldCode() throws IOException {
    Running first = version();
    Running second = version();
    assertThat(first.result()).startsWith("allot ").isEqualTo(second.result());
    assertThat(first.err() + second.err()).containsOnlyOnce("building").contains("without caches");
    assertThat(version().exits(0).err()).isEmpty();
    assertThat(Files.readAllLines(box.file("builds"))).hasSize(1);

    box.write("a clone/cli/src/main/Broken.java", "");
    Running broken = version().exits(1);
    assertThat(broken.out()).isEmpty();
    assertThat(broken.err()).contains("Broken.java:[1,1] no", "the build failed");
  }

  private Running version() throws IOException {
    return box.shell("'a clone/allot' --version");
  }
}
