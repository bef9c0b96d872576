package dev.allot.cli.slurm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.allot.api.format.JobFile;
import dev.allot.api.format.Mapping;
import dev.allot.cli.connect.Caller;
import dev.allot.cli.terminal.InputFile;
import dev.allot.core.resource.Resources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A script written for Slurm's sbatch, as a job. */
public final class BatchScript {
  private static final Pattern HAS_DIRECTIVE = Pattern.compile("(?m)^" + Directives.MARK);
  private static final Pattern SCRIPT_NAME = Pattern.compile(".*\\.(sh|sbatch|slurm)");
  private static final String ELF = "\177ELF";

  private final ScriptText script;
  private final List<String> scriptAndArguments;
  private final Directives directives;
  private final Allocation allocation;
  private final Exports exports;

  private BatchScript(
      ScriptText script, List<String> command, List<String> more, Mapping resources) {
    this.script = script;
    scriptAndArguments = List.copyOf(command);
    directives = new Directives(script.file(), script.lines(), more);
    allocation = new Allocation(directives, resources);
    exports =
        directives
            .get(Option.EXPORT)
            .map(list -> Exports.read(list, Caller.environment()))
            .orElse(Exports.ALL);
    script.checkSrun(allocation.tasks());
  }

  /**
   * The script that a command names: a file with directives, or one named like a script that would
   * not run as a command.
   *
   * @param more directives from the command line
   * @param resources the amounts that the command line names
   */
  public static Optional<BatchScript> find(
      List<String> command, List<String> more, Mapping resources) {
    String name = command.getFirst();
    Path file = Path.of(name);
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return Optional.empty();
    }
    byte[] bytes = InputFile.bytes(file.toAbsolutePath(), ScriptText.MAX_BYTES);
    String raw = new String(bytes, ISO_8859_1);
    boolean runsAsItIs = name.contains("/") && Files.isExecutable(file);
    boolean isScript =
        !more.isEmpty()
            || HAS_DIRECTIVE.matcher(raw).find()
            || (!runsAsItIs && SCRIPT_NAME.matcher(name).matches());
    return isScript && !raw.startsWith(ELF)
        ? Optional.of(new BatchScript(ScriptText.read(name, bytes), command, more, resources))
        : Optional.empty();
  }

  public List<String> warnings() {
    return directives.warnings();
  }

  /** What the directives say, as a job file would. */
  public Mapping fields() {
    return JobFields.of(directives).with("resources", allocation.resources());
  }

  public List<String> command() {
    return Starter.command(script, scriptAndArguments);
  }

  /** A script that another submits must not take that one's place in an array for its own. */
  public boolean withholds(String callersVariable) {
    boolean fromAJob = Caller.variable("SLURM_JOB_ID").isPresent();
    return callersVariable.startsWith("SLURM_") ? fromAJob : !exports.passes(callersVariable);
  }

  /** What the job needs beside the caller's variables, once the command line has had its say. */
  public Map<String, String> variables(JobFile job) {
    JobArray array = array(job.spec().count());
    Map<String, String> variables = new HashMap<>(exports.assigned());
    variables.putAll(Starter.variables(script, directives, array, job));
    variables.put("SLURM_SUBMIT_DIR", Path.of("").toAbsolutePath().toString());
    putAll(variables, 1, "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
    putAll(variables, 0, "SLURM_PROCID", "SLURM_LOCALID", "SLURM_NODEID");
    putAll(variables, allocation.tasks(), "SLURM_TASKS_PER_NODE");
    if (has(Option.NTASKS) || has(Option.NTASKS_PER_NODE)) {
      putAll(variables, allocation.tasks(), "SLURM_NTASKS", "SLURM_NPROCS");
    }
    directives
        .get(Option.NTASKS_PER_NODE)
        .ifPresent(it -> variables.put("SLURM_NTASKS_PER_NODE", it.text()));
    if (job.spec().resources() != null) {
      putAmounts(variables, job.spec().resources());
    }
    if (array != null) {
      putAll(variables, array.count(), "SLURM_ARRAY_TASK_COUNT");
      putAll(variables, array.runs().getFirst().first(), "SLURM_ARRAY_TASK_MIN");
      putAll(variables, array.runs().getLast().last(), "SLURM_ARRAY_TASK_MAX");
      putAll(
          variables,
          array.runs().size() == 1 ? array.runs().getFirst().step() : 1,
          "SLURM_ARRAY_TASK_STEP");
    }
    return variables;
  }

  private void putAmounts(Map<String, String> variables, Resources resources) {
    long cpus = Math.max(1, Math.ceilDiv(resources.get(Resources.CPU), 1000));
    long gpus = Math.ceilDiv(resources.get(Resources.GPU), 1000);
    long mebibytes = resources.get(Resources.MEMORY) >> 20;
    putAll(variables, cpus, "SLURM_CPUS_ON_NODE", "SLURM_JOB_CPUS_PER_NODE");
    if (has(Option.CPUS_PER_TASK)) {
      putAll(variables, Math.max(1, cpus / allocation.tasks()), "SLURM_CPUS_PER_TASK");
    }
    if (gpus > 0) {
      putAll(variables, gpus, "SLURM_GPUS", "SLURM_GPUS_ON_NODE", "SLURM_GPUS_PER_NODE");
    }
    if (has(Option.MEM_PER_CPU)) {
      putAll(variables, mebibytes / cpus, "SLURM_MEM_PER_CPU");
    } else if (mebibytes > 0) {
      putAll(variables, mebibytes, "SLURM_MEM_PER_NODE");
    }
  }

  /** Another {@code --count} on the command line makes an array that starts at 0. */
  private @Nullable JobArray array(int count) {
    Optional<JobArray> written = directives.get(Option.ARRAY).map(it -> it.parse(JobArray::parse));
    return written
        .filter(array -> array.count() == count)
        .orElse(count > 1 || written.isPresent() ? JobArray.ofCount(count) : null);
  }

  private boolean has(Option option) {
    return directives.get(option).isPresent();
  }

  private static void putAll(Map<String, String> variables, long value, String... names) {
    for (String name : names) {
      variables.put(name, Long.toString(value));
    }
  }
}
