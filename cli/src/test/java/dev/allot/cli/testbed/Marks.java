package dev.allot.cli.testbed;

import static dev.allot.cli.harness.Sandbox.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.JobFile;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What really ran, as the tasks themselves tell it. Each appends a line to one file when it starts
 * and when it ends, so the lines are in the order of events.
 */
public final class Marks {
  /** The work of a task that runs until it is killed. */
  public static final String FOR_EVER = "echo $me > endless/$$; exec sleep 3600";

  /** A killed task cannot mark its end, so the next task to start does, if the process is gone. */
  private static final String TASK =
      """
      for pid in $(ls endless); do
        [ -e /proc/$pid/exe ] && continue
        read dead < endless/$pid && echo "end $dead" >> marks && rm -f endless/$pid
      done
      me="$ALLOT_JOB_ID $ALLOT_TASK_INDEX $ALLOT_ATTEMPT $ALLOT_NODE $ALLOT_QUEUE $1 $$"
      echo "start $me" >> marks
      eval "$2"
      echo "end $me" >> marks
      """;

  public record Run(
      String job, int task, int attempt, String node, String queue, int cpu, long pid) {}

  /** {@code running} includes the run that has started. */
  public record Start(Run run, List<Run> running) {
    public int cpuOf(Predicate<Run> which) {
      return running.stream().filter(which).mapToInt(Run::cpu).sum();
    }
  }

  private final Sandbox box;

  public Marks(Sandbox box) throws IOException {
    this.box = box;
    box.write("task.sh", TASK);
    box.write("marks", "");
    Files.createDirectory(box.file("endless"));
  }

  /** The work of a task that ignores its notice, and ends after {@link #release}. */
  public static String untilReleased(String gate) {
    return "trap : TERM; until [ -e %s.released ]; do sleep 0.2; done".formatted(gate);
  }

  public void release(String gate) throws IOException {
    box.write(gate + ".released", "");
  }

  /** A job file whose tasks leave marks around {@code work}, a line of shell. */
  public String jobText(String queue, int cpu, String work, String... fields) {
    return """
    {queue: %s, resources: {cpu: %d}, directory: '%s', command: [sh, task.sh, %d, '%s'], %s}
    """
        .formatted(queue, cpu, box.file(""), cpu, work, String.join(", ", fields));
  }

  public JobFile job(String queue, int cpu, String work, String... fields) {
    return JobFile.read(JobFile.document(jobText(queue, cpu, work, fields).getBytes(UTF_8)), "");
  }

  public List<Start> starts() {
    List<Start> starts = new ArrayList<>();
    Set<Run> running = new LinkedHashSet<>();
    for (String line : wholeLines()) {
      String[] words = line.split(" ", -1);
      Run run =
          new Run(
              words[1],
              Integer.parseInt(words[2]),
              Integer.parseInt(words[3]),
              words[4],
              words[5],
              Integer.parseInt(words[6]),
              Long.parseLong(words[7]));
      if (words[0].equals("start")) {
        running.add(run);
        starts.add(new Start(run, List.copyOf(running)));
      } else {
        running.remove(run);
      }
    }
    return starts;
  }

  public List<Run> runs() {
    return starts().stream().map(Start::run).toList();
  }

  public List<Run> runsOf(String job) {
    return runs().stream().filter(run -> run.job().equals(job)).toList();
  }

  public Run awaitStart(String job, int attempt) {
    return await()
        .alias("attempt " + attempt + " of job " + job)
        .until(
            () -> runsOf(job).stream().filter(run -> run.attempt() == attempt).findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  private List<String> wholeLines() {
    try {
      String text = Files.readString(box.file("marks"));
      return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
