package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archives that {@code mvn package} made, unpacked far from the checkout. */
class ArchivesIT {
  @TempDir private static Path opt;
  private static Path bundled;
  private static Path portable;

  @AutoClose private Sandbox box;

  @BeforeAll
  static void unpackBoth() throws Exception {
    Files.setPosixFilePermissions(opt, PosixFilePermissions.fromString("rwxr-xr-x"));
    bundled = unpack(true, "with its runtime");
    portable = unpack(false, "without one");
  }

  @BeforeEach
  void open() throws IOException {
    box = new Sandbox();
    box.export("BUNDLED", bundled.toString());
    box.export("PORTABLE", portable.toString());
  }

  @Test
  void bothHoldTheManualAndNothingThatAnotherAccountCanChange() throws IOException {
    for (Path home : new Path[] {bundled, portable}) {
      assertThat(
              Stream.of("LICENSE", "docs/install.md", "examples/hello.yaml", "deploy/alerts.yml"))
          .allMatch(name -> Files.isRegularFile(home.resolve(name)));
    }
    assertThat(box.shell("find \"$BUNDLED\"/* \"$PORTABLE\"/* ! -type l -perm /022").result())
        .isEmpty();
  }

  /** With {@code AOTMode=on}, a JVM that cannot use its cache does not start. */
  @Test
  void theDemoNeedsNoJavaAndLeavesNothingBehind() throws IOException {
    Running demo =
        box.shell(
                """
                mkdir bin && ln -s "$BUNDLED/bin/allot" $(type -P bash readlink sh sleep) bin
                unset JAVA25_HOME JAVA_HOME
                ALLOT_JAVA_OPTS+=' -XX:AOTMode=on' PATH=$PWD/bin exec allot demo
                """)
            .exits(0);

    assertThat(demo.err()).isEmpty();
    assertThat(demo.out().lines())
        .filteredOn(
            line ->
                line.matches(
                    ".* \\(sweep\\) +\\d +analytics +3 \\(train\\) +research +guarantee +started"
                        + " +[\\d.]+ cpu-s"))
        .hasSize(4);
    assertThat(demo.out())
        .doesNotContain("(backfill)")
        .containsPattern("sweep +analytics +running +4 running");
    assertThat(box.tmp()).isEmptyDirectory();
    Sandbox.await().until(() -> box.processes().isEmpty());
  }

  @Test
  void anAccountWithNoHomeStartsFromRootsCache() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "changing the account needs root");
    String script =
        """
        cd / && setpriv --reuid 65534 --regid 65534 --clear-groups env -i PATH=/usr/bin:/bin \\
          ALLOT_JAVA_OPTS='-XX:AOTMode=on -Xlog:class+load' "$BUNDLED/bin/allot" --version
        """;
    assertThat(box.shell(script).result())
        .contains("dev.allot.cli.Allot source: shared objects file")
        .containsPattern("(?m)^allot \\d");
  }

  @Test
  void theBundledArchiveNeedsNothingOfThePlaceWhereItWasBuilt() throws IOException {
    assumeTrue(
        box.shell("unshare --mount true && echo yes; true").result().equals("yes"),
        "hiding a directory needs root");
    box.export("BUILT_IN", Sandbox.CHECKOUT.resolve("target").toString());

    box.shell(
"""
exec unshare --mount sh -c 'mount -t tmpfs none "$BUILT_IN" &&
  exec "$BUNDLED/bin/allot" up --port 0 --resources cpu=1 --isolation none'
""")
        .says("Token");

    assertThat(allot("run -- echo alone").result()).isEqualTo("alone");
  }

  @Test
  void aTaskOutlivesAnUpgradeAndTheRemovalOfTheOldInstallation() throws Exception {
    box.shell("cp -al \"$BUNDLED\" old && ln -s old current").exits(0);
    Running old = up();
    Running task =
        allot("submit -- sh -c 'echo > started; until [ -e go ]; do sleep 0.05; done; echo kept'");
    box.awaitLine("started");
    String java = box.file("old/runtime/bin/java").toString();
    assertThat(box.processes())
        .filteredOn(process -> process.info().commandLine().orElse("").endsWith(".Supervisor"))
        .map(supervisor -> supervisor.info().command().orElseThrow())
        .containsExactly(java);

    old.signal("KILL").exits(137);
    box.shell("ln -sfn \"$PORTABLE\" current && rm -r old").exits(0);
    up();

    assertThat(allot("run -- sh -c 'touch go; echo new'").result()).isEqualTo("new");
    assertThat(allot("logs -f " + task.result()).result()).isEqualTo("kept");
  }

  @Test
  void anArchiveUnpackedOverAnotherIsRefused() throws IOException {
    String script =
        """
        cp -al "$PORTABLE" mixed && touch mixed/lib/allot-0123456789abcdef.jar
        mixed/bin/allot --version
        """;
    assertThat(box.shell(script).exits(1).err()).contains("holds several builds");
  }

  private Running up() throws IOException {
    return box.shell("exec current/bin/allot up --port 0 --resources cpu=4 --data " + box.data())
        .says("Token");
  }

  private Running allot(String arguments) throws IOException {
    return box.shell("\"$BUNDLED/bin/allot\" " + arguments).exits(0);
  }

  private static Path unpack(boolean withRuntime, String directory) throws Exception {
    Path archive;
    try (Stream<Path> files = Files.list(Sandbox.CHECKOUT.resolve("target"))) {
      archive =
          files
              .filter(file -> file.toString().endsWith(".tar.gz"))
              .filter(file -> file.getFileName().toString().contains("-linux-") == withRuntime)
              .findAny()
              .orElse(null);
    }
    assumeTrue(archive != null, "needs the archives of 'mvn package', on a JDK that can link");
    Path home = Files.createDirectory(opt.resolve(directory)).toRealPath();
    Process tar =
        new ProcessBuilder("tar", "-xzf", archive.toString(), "--strip-components=1")
            .directory(home.toFile())
            .start();
    assertThat(tar.waitFor()).isZero();
    return home;
  }
}
