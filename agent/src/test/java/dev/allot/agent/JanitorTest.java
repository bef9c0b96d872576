package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.core.Millis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JanitorTest {
  private static final long NOW = System.currentTimeMillis();

  @TempDir Path root;

  /** Sweeps a directory in a month's time, in a process of its own. */
  public static void main(String[] args) {
    new Janitor(new DataDirectory(Path.of(args[0])), Janitor.Retention.DEFAULT)
        .sweep(Set.of(), NOW + 30 * Millis.DAY);
  }

  @Test
  void scratchGoesAfterADayAndLogsAfterAWeekUnlessTheAttemptIsLive() throws IOException {
    ended("1.0.1", 23 * Millis.HOUR);
    ended("2.0.1", 25 * Millis.HOUR);
    ended("3.0.1", 8 * Millis.DAY);
    ended("4.0.1", 8 * Millis.DAY);

    new Janitor(new DataDirectory(root), Janitor.Retention.DEFAULT).sweep(Set.of("4.0.1"), NOW);

    assertThat(root.resolve("scratch").toFile().list()).containsOnly("1.0.1", "4.0.1");
    assertThat(root.resolve("logs").toFile().list())
        .containsOnly("1.0.1", "1.0.1.tail", "2.0.1", "2.0.1.tail", "4.0.1", "4.0.1.tail");
  }

  @Test
  void theOldestLogsGoEarlyWhenThereAreTooManyOrTheyAreTooLarge() throws IOException {
    for (int job = 1; job <= 4; job++) {
      ended(job + ".0.1", job * Millis.MINUTE);
    }

    sweep(new Janitor.Retention(Millis.DAY, Millis.DAY, 3, 1000));
    assertThat(root.resolve("logs").toFile().list()).hasSize(6).doesNotContain("4.0.1");
    sweep(new Janitor.Retention(Millis.DAY, Millis.DAY, 3, 15));
    assertThat(root.resolve("logs").toFile().list()).containsOnly("1.0.1", "1.0.1.tail");
  }

  @Test
  void anyTreeIsRemovedAndNoLinkIsFollowed() throws Exception {
    shell(
        """
        mkdir -p precious scratch/1.0.1/locked/in; echo > precious/file; chmod 555 precious
        ln -s ../precious scratch/2.0.1
        cd scratch/1.0.1
        ln -s ../../precious link; touch "$(printf 'bad\\377')" locked/in/file; mkfifo fifo
        chmod 500 locked/in; chmod 0 locked
        mkdir -p $(printf 'd/%.0s' $(seq 1500))
        """);

    main(new String[] {root.toString()});

    assertThat(root.resolve("scratch")).isEmptyDirectory();
    assertThat(root.resolve("precious/file")).exists();
    assertThat(Files.getPosixFilePermissions(root.resolve("precious"))).hasSize(6);
  }

  @Test
  void aBindMountOfTheSameFileSystemIsNotEntered() throws Exception {
    assumeTrue(Mounts.arePossible(), "needs a mount namespace");
    shell("mkdir -p precious scratch/1.0.1/mount; touch precious/file scratch/1.0.1/junk");
    List<String> command =
        new ArrayList<>(List.of(Mounts.wrapper("mount --bind precious scratch/1.0.1/mount")));
    command.addAll(TestNode.java(JanitorTest.class, root.toString()));

    assertThat(new ProcessBuilder(command).directory(root.toFile()).start().waitFor()).isZero();

    assertThat(root.resolve("precious/file")).exists();
    assertThat(root.resolve("scratch/1.0.1").toFile().list()).containsOnly("mount");
  }

  private void sweep(Janitor.Retention retention) {
    new Janitor(new DataDirectory(root), retention).sweep(Set.of(), NOW);
  }

  private void shell(String script) throws Exception {
    assertThat(new ProcessBuilder("sh", "-ec", script).directory(root.toFile()).start().waitFor())
        .isZero();
  }

  private void ended(String name, long ago) throws IOException {
    Path scratch = Files.createDirectories(root.resolve("scratch/" + name));
    Path tail = Files.createDirectories(root.resolve("logs/" + name + ".tail"));
    Files.writeString(tail.resolve("1"), "tail\n");
    Path log = Files.writeString(root.resolve("logs/" + name), "head\n");
    Files.setLastModifiedTime(scratch, FileTime.fromMillis(NOW - ago));
    Files.setLastModifiedTime(log, FileTime.fromMillis(NOW - ago));
  }
}
