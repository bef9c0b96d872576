package dev.allot.api.format;

import dev.allot.core.job.Dependency;
import dev.allot.core.job.JobKind;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.job.TaskRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The keys of a job that say when its tasks are in line, and what follows their end. */
final class CourseKeys {
  static final List<String> ALL =
      List.of("kind", "min_available", "after", "max_running", "hold", "only", "on_lost_node");

  private static final int MAX_DEPENDENCIES = 10_000;
  private static final Pattern RANGE = Pattern.compile("(\\d{1,7})(?:-(\\d{1,7}))?");

  private CourseKeys() {}

  /** {@code spec} has the other keys already. */
  static void read(Mapping job, JobSpec.Builder spec, ToLongFunction<Value> jobId) {
    JobSpec given = spec.build();
    JobKind kind = job.get("kind").map(value -> value.choice(JobKind.class)).orElse(JobKind.BATCH);
    if (kind == JobKind.SERVICE) {
      refuse(job, "gang", given.gang(), "a service's tasks start and stop one by one");
      refuse(job, "requeue", !given.requeue(), "a service's tasks are always started again");
      refuse(
          job, "retries", given.retries() > 0, "a service's tasks are started again without limit");
      refuse(job, "max_running", true, "is for batch jobs; a service runs all of its count");
      refuse(job, "only", true, "is for batch jobs; a service runs all of its count");
      refuse(job, "on_lost_node", true, "is for batch jobs; a service's tasks are always replaced");
    } else {
      refuse(job, "min_available", true, "is for services; add 'kind: service'");
      refuse(job, "max_running", given.gang(), "a gang's tasks all run at once");
      refuse(job, "only", given.gang(), "a gang's tasks all run at once");
    }
    spec.kind(kind);
    job.get("min_available").ifPresent(least -> spec.minAvailable(least.integer(0, given.count())));
    job.get("after").ifPresent(after -> spec.after(dependencies(after, jobId)));
    job.get("max_running").ifPresent(most -> spec.maxRunning(most.integer(1, JobSpec.MAX_COUNT)));
    job.get("hold").ifPresent(hold -> spec.hold(hold.bool()));
    job.get("only").ifPresent(only -> spec.only(tasks(only, given.count())));
    job.get("on_lost_node").ifPresent(choice -> spec.onLostNode(choice.choice(OnLostNode.class)));
  }

  static Tree write(JobSpec spec, Tree tree) {
    Map<String, List<String>> after = new TreeMap<>();
    for (Dependency each : spec.after()) {
      after
          .computeIfAbsent(keyOf(each.on()), _ -> new ArrayList<>())
          .add(Long.toString(each.job()));
    }
    return tree.put("kind", spec.kind() == JobKind.BATCH ? null : spec.kind())
        .put("min_available", spec.minAvailable())
        .put("after", after)
        .put("max_running", spec.maxRunning() == 0 ? null : spec.maxRunning())
        .put("hold", spec.hold() ? true : null)
        .putList(
            "only",
            spec.only().stream().map(range -> range.from() + "-" + (range.to() - 1)).toList())
        .put("on_lost_node", spec.onLostNode());
  }

  static long jobId(Value value) {
    String text = value.text().strip();
    if (!text.matches("[1-9]\\d{0,17}")) {
      throw value.error("expected a job's id, such as 12, but found " + value.describe());
    }
    return Long.parseLong(text);
  }

  private static void refuse(Mapping job, String key, boolean conflicts, String why) {
    if (conflicts && job.get(key).isPresent()) {
      throw job.require(key).error(why);
    }
  }

  /** Bare jobs are to succeed. */
  private static List<Dependency> dependencies(Value value, ToLongFunction<Value> jobId) {
    Mapping byEnd = value instanceof Mapping keys ? keys : Mapping.empty().with("success", value);
    byEnd.allowOnly(Stream.of(Dependency.On.values()).map(CourseKeys::keyOf).toList());
    Map<Long, Dependency> byJob = new LinkedHashMap<>();
    for (Dependency.On on : Dependency.On.values()) {
      for (Value job : byEnd.get(keyOf(on)).map(Value::oneOrMore).orElse(List.of())) {
        long id = jobId.applyAsLong(job);
        Dependency earlier = byJob.putIfAbsent(id, new Dependency(id, on));
        if (earlier != null && earlier.on() != on && on != Dependency.On.EITHER) {
          throw job.error(
              "job "
                  + job.text()
                  + " cannot both succeed and fail; for any end, list it under 'either'");
        } else if (byJob.size() > MAX_DEPENDENCIES) {
          throw value.error("names more than the limit of " + MAX_DEPENDENCIES + " jobs");
        }
      }
    }
    return List.copyOf(byJob.values());
  }

  private static String keyOf(Dependency.On on) {
    return on.name().toLowerCase(Locale.ROOT);
  }

  private static List<TaskRange> tasks(Value value, int count) {
    BitSet tasks = new BitSet();
    for (Value each : value.oneOrMore()) {
      Matcher range = RANGE.matcher(each.text().strip());
      int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
      int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first < 0 || first > last || last >= count) {
        throw each.error(
            "expected a task from 0 to %d, or a range such as 0-%d, but found %s"
                .formatted(count - 1, count - 1, each.describe()));
      }
      tasks.set(first, last + 1);
    }
    if (tasks.isEmpty()) {
      throw value.error("names no task; leave it out to run all");
    }
    return TaskRange.of(tasks);
  }
}
