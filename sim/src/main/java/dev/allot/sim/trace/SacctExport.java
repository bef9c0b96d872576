package dev.allot.sim.trace;

import dev.allot.core.Millis;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what Slurm's {@code sacct --parsable2} prints, with any columns in any order. */
public final class SacctExport {
  private static final String HINT =
      "export with sacct -aXP -S 2025-01-01 -o JobID,Submit,Eligible,Start,End,Timelimit,"
          + "AllocTRES,User,Account,Partition,QOS";

  /** Open XDMoD collects these columns, with no header. */
  private static final Table.Layout XDMOD =
      new Table.Layout(
          List.of(
              ("JobID JobIDRaw Cluster Partition QOS Account Group GID User UID Submit Eligible"
                      + " Start End Elapsed ExitCode State NNodes NCPUS ReqCPUS ReqMem ReqTRES"
                      + " AllocTRES Timelimit NodeList JobName")
                  .split(" ")),
          row -> row.text("Submit").matches("\\d{4}-\\d\\d-\\d\\d.*"));

  private static final Pattern JOB_ID = Pattern.compile("\\d[\\w+.,%\\[\\]-]{0,127}");
  private static final Set<String> UNFINISHED = Set.of("RUNNING", "SUSPENDED", "COMPLETING");
  private static final int MOST_STRAY_BARS = 32;
  private static final long MEBIBYTE = 1 << 20;

  /** Some versions print memory per CPU as per node, with this flag left in the number. */
  private static final double PER_CPU_FLAG = (double) (1L << 31) * MEBIBYTE;

  private record Run(TraceJob job, long startedAt) {}

  private SacctExport() {}

  public static Trace read(InputStream input) throws IOException {
    Table table = Table.open(new TraceText(input), List.of("Submit"), XDMOD, HINT);
    table.require(HINT, "JobID", "JobIDRaw");
    table.require(HINT, "NCPUS", "AllocCPUS", "AllocTRES", "ReqCPUS", "ReqTRES");
    table.require(HINT, "Elapsed", "ElapsedRaw", "End");
    table.require(HINT, "Elapsed", "ElapsedRaw", "Start");
    Trace trace = new Trace(Attribute.ACCOUNT);
    PeakUse peak = new PeakUse();
    table.forEach(
        row ->
            trace.add(
                row.line(),
                () -> {
                  Run run = table.isUnquoted() ? realigned(row) : run(row.aligned());
                  peak.add(run.startedAt(), run.job().runtime(), run.job().ask().total());
                  return run.job();
                }));
    trace.pool = peak.most();
    return trace.finish();
  }

  /**
   * sacct does not escape the bars in a job's name or constraints. Each way of giving the extra
   * cells back to those two is tried, and the row stands if they lead to just one job.
   */
  private static Run realigned(Row row) {
    int extra = row.cells().size() - row.width();
    if (extra == 0) {
      return run(row);
    } else if (extra < 0) {
      throw new Skip("has fewer fields than the header");
    }
    int name = row.columns().getOrDefault("jobname", -1);
    int constraints = row.columns().getOrDefault("constraints", name);
    int last = Math.max(name, constraints);
    int first = name < 0 ? last : Math.min(name, constraints);
    Set<Run> readings = new HashSet<>();
    Set<String> reasons = new HashSet<>();
    for (int inFirst = 0; first >= 0 && extra <= MOST_STRAY_BARS && inFirst <= extra; inFirst++) {
      List<String> cells = new ArrayList<>(row.cells());
      cells.subList(first + 1, first + 1 + inFirst).clear();
      cells.subList(last + 1, last + 1 + extra - inFirst).clear();
      try {
        readings.add(run(new Row(row.line(), row.columns(), row.width(), cells)));
      } catch (Skip skip) {
        reasons.add(skip.reason());
      }
    }
    if (readings.size() == 1) {
      return readings.iterator().next();
    }
    throw new Skip(
        readings.isEmpty() && reasons.size() == 1 ? reasons.iterator().next() : Row.TOO_WIDE);
  }

  private static Run run(Row row) {
    String id = row.text("JobID", "JobIDRaw");
    if (!JOB_ID.matcher(id).matches()) {
      throw new Skip("JobID is not a job's id");
    } else if (id.contains(".")) {
      throw new Skip("is a step of a job");
    }
    long submittedAt =
        SacctValues.time(row, "Submit").orElseThrow(() -> new Skip("has no submit time"));
    OptionalLong start = SacctValues.time(row, "Start");
    OptionalLong end = SacctValues.time(row, "End");
    if ((row.has("Start") && start.isEmpty())
        || row.text("NodeList").equals("None assigned")
        || row.text("State").equals("PENDING")) {
      throw new Skip("never started");
    } else if ((row.has("End") && end.isEmpty()) || UNFINISHED.contains(row.text("State"))) {
      throw new Skip("had not ended");
    }
    long runtime =
        SacctValues.duration(row, "Elapsed", Millis.SECOND)
            .orElse(start.isPresent() ? end.orElse(0) - start.getAsLong() : 0);
    if (runtime <= 0) {
      throw new Skip("has no run time");
    }
    long timeLimit = SacctValues.duration(row, "Timelimit", Millis.MINUTE).orElse(0);
    // Until it is eligible, a job waits for a dependency, a hold or a date, and not for room.
    long readyAt = Math.max(submittedAt, SacctValues.time(row, "Eligible").orElse(submittedAt));
    Map<Attribute, String> owner = new EnumMap<>(Attribute.class);
    for (Attribute attribute : Attribute.values()) {
      owner.put(attribute, row.text(attribute.name()));
    }
    owner.values().removeIf(String::isEmpty);
    return new Run(
        new TraceJob(
            id,
            row.line(),
            readyAt,
            runtime,
            timeLimit > 0 ? timeLimit : Millis.NEVER,
            ask(row),
            owner),
        start.orElse(readyAt));
  }

  /** What the job was given, or else what it asked for. */
  private static Ask ask(Row row) {
    Map<String, String> tres = SacctValues.tres(row, "ReqTRES");
    tres.putAll(SacctValues.tres(row, "AllocTRES"));
    double cpus = count(row, tres.get("cpu"), "NCPUS", "AllocCPUS", "ReqCPUS");
    if (cpus < 1) {
      throw new Skip("has no processor count");
    }
    double nodes =
        Math.clamp(count(row, tres.get("node"), "NNodes", "AllocNodes", "ReqNodes"), 1, cpus);
    String memory = tres.get("mem");
    Map<String, Long> total = new HashMap<>();
    total.put(Resources.CPU, SacctValues.bounded(cpus * 1000));
    total.put(Resources.GPU, SacctValues.bounded(Math.ceil(gpus(tres)) * 1000));
    total.put(
        Resources.MEMORY,
        SacctValues.bounded(
            memory != null
                ? SacctValues.amount(memory, MEBIBYTE, "mem")
                : requestedMemory(row.text("ReqMem"), cpus, nodes)));
    return new Ask(new Resources(total), (int) nodes, Set.of());
  }

  private static double count(Row row, @Nullable String inTres, String... columns) {
    String text = row.text(columns);
    return Math.max(
        SacctValues.amount(text, 1, columns[0]),
        inTres == null ? 0 : SacctValues.amount(inTres, 1, columns[0]));
  }

  /** GPUs are listed in all, by type, or both. */
  private static double gpus(Map<String, String> tres) {
    double byType =
        tres.entrySet().stream()
            .filter(entry -> entry.getKey().startsWith("gres/gpu:"))
            .mapToDouble(entry -> SacctValues.amount(entry.getValue(), 1, "gres/gpu"))
            .sum();
    return Math.max(byType, SacctValues.amount(tres.getOrDefault("gres/gpu", ""), 1, "gres/gpu"));
  }

  /**
   * It ends in {@code n} for each node or {@code c} for each CPU; newer versions give the total.
   */
  private static double requestedMemory(String text, double cpus, double nodes) {
    double bytes = SacctValues.amount(text.replaceFirst("[nc?]$", ""), MEBIBYTE, "ReqMem");
    if (bytes >= PER_CPU_FLAG) {
      return (bytes - PER_CPU_FLAG) * cpus;
    }
    return bytes * (text.endsWith("c") ? cpus : text.endsWith("n") ? nodes : 1);
  }
}
