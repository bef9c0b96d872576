package dev.allot.sim.trace;

import dev.allot.core.Millis;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the Standard Workload Format, with the filter that is usual in studies of backfilling. */
public final class SwfLog {
  private static final int FIELDS = 18;

  // Fields, numbered from 1 as in the format's definition.
  private static final int JOB = 1;
  private static final int SUBMIT_TIME = 2;
  private static final int RUN_TIME = 4;
  private static final int ALLOCATED_PROCESSORS = 5;
  private static final int REQUESTED_PROCESSORS = 8;
  private static final int REQUESTED_TIME = 9;
  private static final int STATUS = 11;
  private static final Map<Attribute, Integer> OWNER =
      Map.of(Attribute.USER, 12, Attribute.GROUP, 13, Attribute.QUEUE, 15, Attribute.PARTITION, 16);

  /** Such rows repeat, piece by piece, a job that also has a row of its own. */
  private static final Set<String> PARTIAL_STATUSES = Set.of("2", "3", "4");

  private static final double LARGEST = 1e10;
  private static final Pattern SIZE =
      Pattern.compile("(?i)\\W*+Max(Procs|Nodes)\\W++(\\d{1,9})\\b");

  private SwfLog() {}

  public static Trace read(InputStream input) throws IOException {
    TraceText text = new TraceText(input);
    Trace trace = new Trace(Attribute.GROUP);
    for (String line = text.nextLine(); line != null; line = text.nextLine()) {
      String row = line.replace('"', ' ').replace('\u00a0', ' ').strip();
      if (row.startsWith(";")) {
        readSize(row, trace);
      } else {
        List<String> fields = fields(row);
        if (!fields.isEmpty()) {
          trace.add(text.line(), () -> job(fields, text.line()));
        }
      }
    }
    settleTimeLimits(trace);
    return trace.finish();
  }

  /** The count of nodes stands in for a missing count of processors. */
  private static void readSize(String comment, Trace trace) {
    Matcher size = SIZE.matcher(comment);
    if (size.lookingAt() && (trace.pool == null || size.group(1).equalsIgnoreCase("Procs"))) {
      trace.pool = processors(Long.parseLong(size.group(2)));
    }
  }

  /** A comma is a separator only where blanks and semicolons are not; else it is a decimal mark. */
  private static List<String> fields(String row) {
    StringTokenizer tokens = new StringTokenizer(row, " \t;");
    if (row.chars().filter(character -> character == ',').count() >= FIELDS - 1) {
      tokens = new StringTokenizer(row, " \t,");
    }
    List<String> fields = new ArrayList<>(FIELDS);
    while (tokens.hasMoreTokens()) {
      fields.add(tokens.nextToken());
    }
    return fields;
  }

  private static TraceJob job(List<String> fields, int line) {
    if (fields.size() != FIELDS) {
      throw new Skip("does not have " + FIELDS + " fields");
    } else if (PARTIAL_STATUSES.contains(fields.get(STATUS - 1))) {
      throw new Skip("is a part of a job that has its own row");
    }
    double submittedAt = number(fields, SUBMIT_TIME);
    double requested = number(fields, REQUESTED_PROCESSORS);
    double processors = requested > 0 ? requested : number(fields, ALLOCATED_PROCESSORS);
    double runtime = number(fields, RUN_TIME);
    double timeLimit = number(fields, REQUESTED_TIME);
    if (submittedAt < 0) {
      throw new Skip("has no submit time");
    } else if (processors < 1) {
      throw new Skip("has no processor count");
    } else if (runtime <= 0) {
      throw new Skip("has no run time");
    }
    Map<Attribute, String> owner = new EnumMap<>(Attribute.class);
    OWNER.forEach((attribute, field) -> owner.put(attribute, fields.get(field - 1)));
    owner.values().removeIf("-1"::equals);
    return new TraceJob(
        fields.get(JOB - 1),
        line,
        millis(submittedAt),
        millis(runtime),
        timeLimit > 0 ? millis(timeLimit) : Millis.NEVER,
        new Ask(processors(Math.round(processors)), Ask.ANY_NODES, Set.of()),
        owner);
  }

  /** A missing request is a flaw in its row, unless the log does not record requests at all. */
  private static void settleTimeLimits(Trace trace) {
    if (trace.jobs().stream().allMatch(job -> job.timeLimit() == Millis.NEVER)) {
      trace.warnings.add("the log has no requested times, so each job's limit is its run time");
      trace.assumeExactLimits();
    }
    trace.jobs().stream()
        .filter(job -> job.timeLimit() == Millis.NEVER)
        .forEach(job -> trace.skip(job.line(), "has no requested time"));
    trace.jobs().removeIf(job -> job.timeLimit() == Millis.NEVER);
  }

  private static double number(List<String> fields, int field) {
    double value;
    try {
      value = Double.parseDouble(fields.get(field - 1));
    } catch (NumberFormatException _) {
      value = Double.NaN;
    }
    if (Double.isNaN(value) || Math.abs(value) > LARGEST) {
      throw new Skip("field " + field + " is not a number of up to 10 digits");
    }
    return value;
  }

  private static long millis(double seconds) {
    return (long) Math.ceil(seconds * Millis.SECOND);
  }

  private static Resources processors(long count) {
    return Resources.of(Resources.CPU, count * 1000);
  }
}
