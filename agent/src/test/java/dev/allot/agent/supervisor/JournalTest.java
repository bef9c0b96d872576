package dev.allot.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.agent.linux.EventLoop;
import dev.allot.agent.linux.ProcessInfo;
import dev.allot.api.isolation.Usage;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.job.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  private static final Entry RUNNING =
      Entry.of(
              new AttemptId(1, 2, 3),
              Map.of("cpu", 500L),
              true,
              new Ports(20001, Map.of("http", 20002)))
          .spawned(9, "b@1");
  private static final Entry ENDED =
      Entry.of(new AttemptId(2, 0, 1), Map.of(), false, Ports.NONE)
          .ended(5, new Exit(null, true, 6, "é"), new Usage(0, 2, 3, 0, 5));

  @TempDir Path directory;

  @Test
  void aJournalTornAnywhereInItsLastRecordOpensWithTheRestAndCanBeAddedTo() throws IOException {
    Path file = directory.resolve("journal");
    long intact;
    try (Journal journal = new Journal(file)) {
      journal.put(RUNNING);
      journal.flush();
      intact = Files.size(file);
      journal.put(ENDED);
      journal.flush();
    }
    byte[] whole = Files.readAllBytes(file);

    for (int length = (int) intact; length < whole.length; length++) {
      // A power cut may leave the file short, or its end zeroed.
      Files.write(file, Arrays.copyOf(Arrays.copyOf(whole, length), length + length % 2 * 200));
      try (Journal journal = new Journal(file)) {
        assertThat(journal.entries()).containsExactly(RUNNING);
        journal.put(ENDED);
        journal.flush();
      }
      try (Journal journal = new Journal(file)) {
        assertThat(journal.entries()).containsExactly(RUNNING, ENDED);
      }
    }
  }

  @Test
  void forgottenAttemptsDoNotPileUp() throws IOException {
    Path file = directory.resolve("journal");
    Membership membership;
    try (Journal journal = new Journal(file)) {
      journal.join("cluster", 4);
      membership = journal.membership();
      journal.put(RUNNING);
      for (int i = 0; i < 30_000; i++) {
        journal.put(ENDED);
        journal.forget(ENDED.attempt());
        journal.flush();
      }
    }

    assertThat(Files.size(file)).isLessThan(2 << 20);
    try (Journal journal = new Journal(file)) {
      assertThat(journal.entries()).containsExactly(RUNNING);
      assertThat(journal.membership()).isEqualTo(membership);
      assertThat(journal.ended()).isEqualTo(Map.of(Outcome.CANCELLED, 30_000L));
    }
  }

  @Test
  void anotherFileIsRefusedAndLeftAlone() throws IOException {
    Path file = Files.writeString(directory.resolve("journal"), "dear diary");

    assertThatThrownBy(() -> new Journal(file)).hasMessageContaining("damaged");
    assertThat(file).hasContent("dear diary");
  }

  @Test
  void aRecordedPidThatNowNamesAnotherProcessIsNotSignalled() throws IOException {
    Process other = new ProcessBuilder("setsid", "sleep", "600").start();
    try (Journal journal = new Journal(directory.resolve("journal"))) {
      int pid = (int) other.pid();
      long born = ProcessInfo.of(pid).born();
      journal.put(RUNNING.spawned(pid, Entry.birth("an earlier boot", born)));
      journal.put(ENDED.spawned(pid, Entry.birth(ProcessInfo.bootId(), born - 1)));
      EventLoop loop = new EventLoop();
      List<Entry> gone = new ArrayList<>();

      Strays strays = new Strays(journal, loop, _ -> false, gone::add);
      loop.turn();

      assertThat(strays.isEmpty()).as("one sweep found nothing to kill").isTrue();
      assertThat(gone).hasSize(2);
      assertThat(other.isAlive()).isTrue();
    } finally {
      other.destroyForcibly();
    }
  }
}
