package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Spawner;
import dev.allot.core.job.AttemptId;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Sees that every container is removed, since a Podman that was killed cannot do it. A note on each
 * is written before it is made, and stays until it is gone, for the next supervisor to find.
 */
final class Containers {
  /** Names the layout of a note. */
  private static final char NOTE = '1';

  private static final String SUFFIX = ".note";

  private record Made(Container container, Terms terms) {}

  private final Path notes;
  private final Journal journal;
  private final Tasks tasks;
  private final Consumer<Report> reports;
  private final Map<AttemptId, Made> made = new HashMap<>();
  private final Set<AttemptId> removing = new HashSet<>();

  Containers(DataDirectory data, Journal journal, Tasks tasks, Consumer<Report> reports)
      throws IOException {
    this.journal = journal;
    this.tasks = tasks;
    this.reports = reports;
    notes = data.workspace().containers();
    for (File file : Objects.requireNonNullElse(notes.toFile().listFiles(), new File[0])) {
      if (file.getName().endsWith(SUFFIX)) {
        recover(file.toPath());
      }
    }
  }

  boolean areTidy() {
    return removing.isEmpty();
  }

  Container prepare(AttemptId attempt, ContainerPlan plan, Terms terms, List<String> environment)
      throws Spawner.Failure {
    Container container = remember(attempt, plan, terms);
    ByteBuffer note = terms.encode(plan.encode(new Encoder(NOTE).attempt(attempt))).frame();
    byte[] bytes = new byte[note.remaining()];
    note.get(bytes);
    try {
      Files.createDirectories(notes);
      Files.write(noteOf(attempt), bytes);
      terms
          .workspace()
          .makeContainerDirectory(
              attempt,
              terms.account(),
              Container.VARIABLES_FILE,
              Container.variablesFile(environment));
    } catch (IOException e) {
      throw new Spawner.Failure(
          Spawner.Failure.CANNOT_RUN, "cannot prepare its container: " + e.getMessage());
    }
    return container;
  }

  /** To be called when the attempt's processes are gone. It goes on in the background. */
  void remove(AttemptId attempt) {
    Made gone = made.remove(attempt);
    if (gone == null) {
      return;
    }
    Container container = gone.container();
    container.directory().resolve(Container.VARIABLES_FILE).toFile().delete();
    try {
      tasks.runAside(
          container.removal(), gone.terms().account(), code -> removed(attempt, container, code));
      removing.add(attempt);
    } catch (Spawner.Failure failure) {
      removed(attempt, container, failure.code());
    }
  }

  private void removed(AttemptId attempt, Container container, int code) {
    removing.remove(attempt);
    if (code == 0) {
      for (String name : List.of(Container.ID_FILE, Container.OUT_OF_MEMORY_FILE, "")) {
        container.directory().resolve(name).toFile().delete();
      }
      noteOf(attempt).toFile().delete();
    } else {
      reports.accept(
          new Report.Warning(
              "Podman could not remove the container %s (exit %d); see supervisor.log"
                  .formatted(container.name(), code)));
    }
  }

  private void recover(Path file) throws IOException {
    Decoder note = Decoder.take(ByteBuffer.wrap(Files.readAllBytes(file)));
    if (note == null) {
      // It was never written to its end, so no container was made.
      Files.delete(file);
    } else if (note.tag() == NOTE) {
      AttemptId attempt = note.attempt();
      remember(attempt, ContainerPlan.decode(note), Terms.decode(note));
      Entry entry = journal.get(attempt);
      if (entry == null || entry.exit() != null) {
        remove(attempt);
      }
    }
  }

  private Container remember(AttemptId attempt, ContainerPlan plan, Terms terms) {
    String name = "allot-" + DataDirectory.name(attempt) + "-" + journal.membership().identity();
    Container container = new Container(name, plan, terms.workspace().container(attempt));
    made.put(attempt, new Made(container, terms));
    return container;
  }

  private Path noteOf(AttemptId attempt) {
    return notes.resolve(DataDirectory.name(attempt) + SUFFIX);
  }
}
