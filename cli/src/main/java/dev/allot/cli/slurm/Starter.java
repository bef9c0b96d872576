package dev.allot.cli.slurm;

import dev.allot.api.agent.Signal;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.Value;
import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The shell code that does on the node what Slurm does before a script starts, and then becomes the
 * script. Both travel in the job's environment, which no listing shows.
 */
final class Starter {
  private static final String PREFIX = "ALLOT_SBATCH_";
  private static final String CODE = PREFIX + "START";

  /** In code points. Linux takes no variable above 128Ki. */
  private static final int PIECE = 30_000;

  private static final Pattern WARNING = Pattern.compile("B:(\\w+)(?:@(\\d{1,5}))?");

  private final ScriptText script;
  private final Directives directives;
  private final @Nullable JobArray array;
  private final Map<String, String> variables = new HashMap<>();
  private final List<String> lines = new ArrayList<>();

  private Starter(ScriptText script, Directives directives, @Nullable JobArray array) {
    this.script = script;
    this.directives = directives;
    this.array = array;
  }

  /** Only bash hands on exported functions, such as {@code module}. */
  static List<String> command(ScriptText script, List<String> scriptAndArguments) {
    List<String> command = new ArrayList<>();
    if (script.isBash()) {
      String program = script.interpreter().getFirst();
      command.addAll(program.endsWith("/env") ? script.interpreter() : List.of(program));
    } else {
      command.add("/bin/sh");
    }
    command.addAll(List.of("-c", "eval \"$" + CODE + "\""));
    command.addAll(scriptAndArguments);
    return command;
  }

  static Map<String, String> variables(
      ScriptText script, Directives directives, @Nullable JobArray array, JobFile job) {
    Starter starter = new Starter(script, directives, array);
    starter.identify();
    starter.unpack();
    starter.redirect(job.launch().output() != null);
    directives.get(Option.SIGNAL).ifPresent(signal -> starter.warn(signal, job.spec().timeLimit()));
    starter.become();
    starter.variables.put(CODE, String.join("\n", starter.lines));
    return starter.variables;
  }

  static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  private void identify() {
    if (array == null) {
      lines.add("export SLURM_JOB_ID=\"$ALLOT_JOB_ID\"");
    } else {
      String runs =
          array.runs().stream()
              .map(run -> run.first() + " " + run.step() + " " + run.length())
              .collect(Collectors.joining(" "));
      // Slurm gives each task a job id of its own, and scripts name their files by it.
      lines.add(
          """
          SLURM_ARRAY_TASK_ID=$(set -- %s; i=$ALLOT_TASK_INDEX
            while [ "$i" -ge "$3" ]; do i=$((i - $3)); shift 3; done; echo $(($1 + i * $2)))
          export SLURM_ARRAY_TASK_ID SLURM_ARRAY_JOB_ID="$ALLOT_JOB_ID"
          export SLURM_JOB_ID="${ALLOT_JOB_ID}_$SLURM_ARRAY_TASK_ID"
          """
              .formatted(runs));
    }
    lines.add(
        """
        export SLURM_JOBID="$SLURM_JOB_ID" SLURM_JOB_NAME="$ALLOT_JOB_NAME"
        export SLURM_JOB_PARTITION="$ALLOT_QUEUE" SLURMD_NODENAME="$ALLOT_NODE"
        export SLURM_JOB_NODELIST="$ALLOT_NODE" SLURM_NODELIST="$ALLOT_NODE" SLURM_TASK_PID=$$
        [ "$ALLOT_ATTEMPT" -eq 1 ] || export SLURM_RESTART_COUNT=$((ALLOT_ATTEMPT - 1))
        """);
  }

  /** The copy has no name once it is open, so nothing is left behind however the task ends. */
  private void unpack() {
    int[] points = script.text().codePoints().toArray();
    List<String> names = new ArrayList<>();
    for (int from = 0; from < points.length; from += PIECE) {
      names.add(PREFIX + names.size());
      variables.put(
          names.getLast(), new String(points, from, Math.min(PIECE, points.length - from)));
    }
    lines.add(
        """
        allot_copy=$(command -p mktemp 2>/dev/null || command -p mktemp -p /tmp) || exit 126
        printf %%s "$%s" >"$allot_copy" || exit 126
        exec 9<"$allot_copy"
        command -p rm "$allot_copy"
        unset %s %s
        """
            .formatted(String.join("$", names), String.join(" ", names), CODE));
  }

  /** {@code elsewhere} says that the command line has named the output. */
  private void redirect(boolean elsewhere) {
    Optional<String> error = file(Option.ERROR);
    String output = file(Option.OUTPUT).orElse(FilePattern.toWord("slurm-%j.out", array != null));
    if (!elsewhere) {
      lines.add("printf 'allot: the output is in %s\\n' " + output + " >&2");
      open("1", output);
    }
    if (error.isPresent()) {
      open("2", error.get());
    } else if (!elsewhere) {
      lines.add("exec 2>&1");
    }
  }

  /** Writes always append, so that both streams can share a file. */
  private void open(String descriptor, String file) {
    if (directives
            .get(Option.OPEN_MODE)
            .map(mode -> mode.choice(OpenMode.class))
            .orElse(OpenMode.TRUNCATE)
        == OpenMode.TRUNCATE) {
      lines.add("true >" + file + " || exit 126");
    }
    lines.add("exec " + descriptor + ">>" + file + " || exit 126");
  }

  private Optional<String> file(Option option) {
    return directives
        .get(option)
        .map(it -> it.parse(text -> FilePattern.toWord(text, array != null)));
  }

  /** The timer is no child of the script, whose {@code wait} would otherwise wait for it. */
  private void warn(Value option, long timeLimit) {
    Matcher warning = WARNING.matcher(option.text());
    if (!warning.matches()) {
      throw option.error(
          "Allot has no job steps to signal; write B:SIGNAL@SECONDS for the script itself");
    } else if (timeLimit == Millis.NEVER) {
      throw option.error("needs a time limit to count back from");
    }
    Signal signal;
    try {
      signal = Signal.parse(warning.group(1));
    } catch (Refusal unknown) {
      throw option.error(unknown.getMessage());
    }
    long ahead = warning.group(2) == null ? 60 : Long.parseLong(warning.group(2));
    // At least a second, in which the script can set its trap.
    long delay = Math.max(1, timeLimit / Millis.SECOND - ahead);
    lines.add(
        "( (command -p sleep %d && kill -s %s $$) >/dev/null 2>&1 & )".formatted(delay, signal));
  }

  private void become() {
    if (script.isBash()) {
      lines.add("srun() { \"$@\"; }; export -f srun");
    }
    lines.add(
        "exec "
            + script.interpreter().stream().map(Starter::quote).collect(Collectors.joining(" "))
            + " /proc/$$/fd/9 \"$@\"");
  }

  private enum OpenMode {
    APPEND,
    TRUNCATE
  }
}
