package dev.allot.api.format;

import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Signal;
import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A job as a user writes it: what the scheduler needs, and how its tasks are run. */
public record JobFile(JobSpec spec, Launch launch, List<JobVolume> volumes) {
  public static final int MAX_BYTES = 2 << 20;

  /** The keys that {@link #readSpec} reads. */
  public static final List<String> SCHEDULING_KEYS =
      Stream.concat(
              CourseKeys.ALL.stream(),
              Stream.of(
                  "name",
                  "queue",
                  "resources",
                  "count",
                  "gang",
                  "same",
                  "tier",
                  "priority",
                  "time_limit",
                  "constraints",
                  "retries",
                  "retry_backoff",
                  "requeue",
                  "grace"))
          .toList();

  private static final int MAX_RETRIES = 1000;

  public static Mapping document(byte[] bytes) {
    return Document.read(bytes, MAX_BYTES);
  }

  /** A job to be run for {@code user}. Without a name, it takes its program's. */
  public static JobFile read(Mapping job, String user) {
    job.allowOnly(
        SCHEDULING_KEYS,
        "command",
        "directory",
        "env",
        "output",
        "signal",
        "attached",
        "volumes",
        "image",
        "pty",
        "ports",
        "health");
    Launch launch = launch(job);
    JobSpec.Builder builder =
        specOf(
            withConsequences(job, launch),
            nameOf(launch.command().getFirst()),
            user,
            CourseKeys::jobId);
    List<JobVolume> volumes =
        job.get("volumes")
            .map(list -> JobVolume.readAll(list, builder.build().count()))
            .orElse(List.of());
    JobSpec spec = builder.volumes(volumes.stream().map(JobVolume::use).toList()).build();
    if (Resources.NONE.equals(spec.resources())) {
      throw job.require("resources")
          .error("must ask for something, as in {cpu: 1}; leave it out for the queue's defaults");
    }
    return new JobFile(spec, launch, volumes);
  }

  /**
   * Reads the {@link #SCHEDULING_KEYS}. Other keys of the mapping are left to the caller, and so is
   * the way in which {@code after} names a job.
   */
  public static JobSpec readSpec(
      Mapping job, String defaultName, String user, ToLongFunction<Value> jobId) {
    return specOf(job, defaultName, user, jobId).build();
  }

  private static JobSpec.Builder specOf(
      Mapping job, String defaultName, String user, ToLongFunction<Value> jobId) {
    JobSpec.Builder spec =
        JobSpec.builder(job.get("name").map(Fields::name).orElse(defaultName)).user(user);
    job.get("queue").ifPresent(queue -> spec.queue(Fields.queuePath(queue.text(), queue)));
    job.get("resources")
        .filter(resources -> !resources.mapping().entries().isEmpty())
        .ifPresent(resources -> spec.resources(Fields.resources(resources)));
    boolean gang = job.get("gang").map(Value::bool).orElse(false);
    spec.gang(gang);
    job.get("count").ifPresent(count -> spec.count(count(count, gang)));
    job.get("same").ifPresent(same -> spec.same(same(same, gang)));
    job.get("tier").ifPresent(tier -> spec.tier(tier.choice(Tier.class)));
    job.get("priority")
        .ifPresent(
            priority -> spec.priority(priority.integer(Integer.MIN_VALUE, Integer.MAX_VALUE)));
    job.get("time_limit").ifPresent(limit -> spec.timeLimit(timeLimit(limit)));
    job.get("constraints").ifPresent(labels -> spec.constraints(ConstraintKeys.read(labels)));
    job.get("retries").ifPresent(retries -> spec.retries(retries.integer(0, MAX_RETRIES)));
    job.get("retry_backoff").ifPresent(backoff -> spec.retryBackoff(backoff.duration()));
    job.get("requeue").ifPresent(requeue -> spec.requeue(requeue.bool()));
    job.get("grace").ifPresent(grace -> spec.grace(grace.duration()));
    CourseKeys.read(job, spec, jobId);
    return spec;
  }

  /** Maps, lists and plain values which, written as JSON, read back to an equal job. */
  public Map<String, Object> toTree() {
    return ServingKeys.write(launch.serving(), CourseKeys.write(spec, new Tree()))
        .put("name", spec.name())
        .put("queue", spec.queue())
        .put("command", launch.command())
        .put("resources", spec.resources() == null ? null : Fields.toTree(spec.resources()))
        .put("count", spec.count())
        .put("gang", spec.gang())
        .put("same", spec.same())
        .put("tier", spec.tier())
        .put("priority", spec.priority())
        .putDuration("time_limit", spec.timeLimit() == Millis.NEVER ? null : spec.timeLimit())
        .put("constraints", ConstraintKeys.toTree(spec.constraints()))
        .put("retries", spec.retries())
        .putDuration("retry_backoff", spec.retryBackoff())
        .put("requeue", spec.requeue())
        .putDuration("grace", spec.grace())
        .put("volumes", volumes.isEmpty() ? null : volumes.stream().map(JobVolume::toTree).toList())
        .put("signal", launch.signal().name())
        .put("directory", launch.directory())
        .put("env", new TreeMap<>(launch.environment()))
        .put("output", launch.output())
        .put("attached", launch.attached())
        .put("image", launch.image())
        .put(
            "pty",
            launch.interactive() == null ? null : InteractiveKeys.toTree(launch.interactive()))
        .toMap();
  }

  /** Adds what the scheduler must know of how the tasks are run. */
  private static Mapping withConsequences(Mapping job, Launch launch) {
    Mapping full =
        launch.interactive() == null ? job : job.with("requeue", Value.of("pty", "false"));
    if (launch.image() == null) {
      return full;
    }
    Mapping labels = job.get("constraints").map(Value::mapping).orElse(Mapping.empty());
    Value given = labels.get(Launch.PODMAN_LABEL).orElse(Value.of("image", "true"));
    if (!(given instanceof Scalar) || !given.text().equals("true")) {
      throw given.error("a job with an image needs a node with Podman");
    }
    return full.with("constraints", labels.with(Launch.PODMAN_LABEL, given));
  }

  private static int count(Value value, boolean gang) {
    int count = value.integer(1, JobSpec.MAX_COUNT);
    if (gang && count > JobSpec.MAX_GANG) {
      throw value.error("a gang has at most " + JobSpec.MAX_GANG + " members");
    }
    return count;
  }

  private static String same(Value value, boolean gang) {
    if (!gang) {
      throw value.error("keeps a gang together, so the job must be a gang");
    }
    return Fields.labelName(value.text(), value);
  }

  private static long timeLimit(Value value) {
    long limit = value.durationOrNever();
    if (limit == 0) {
      throw value.error("must be above 0; write 'never' for no limit");
    }
    return limit;
  }

  private static String nameOf(String program) {
    String name = Texts.printable(program.substring(program.lastIndexOf('/') + 1));
    return name.isBlank() || name.length() > Fields.MAX_NAME ? "job" : name;
  }

  private static Launch launch(Mapping job) {
    try {
      return new Launch(
          command(job.require("command")),
          job.get("directory").map(Value::text).orElse(null),
          job.get("env").map(JobFile::environment).orElse(Map.of()),
          job.get("output").map(Value::text).orElse(null),
          job.get("signal").map(signal -> Signal.parse(signal.text())).orElse(Signal.TERM),
          job.get("attached").map(Value::bool).orElse(false),
          job.get("image").map(image -> image.text().strip()).orElse(null),
          InteractiveKeys.read(job),
          ServingKeys.read(job));
    } catch (Refusal refusal) {
      throw job.locate(refusal);
    }
  }

  static List<String> command(Value value) {
    if (value instanceof Scalar) {
      throw value.error(
          "must be a list of arguments, as in [python, train.py], or [sh, -c, 'a | b'] for a"
              + " shell");
    }
    List<String> command = new ArrayList<>();
    value.list().forEach(argument -> command.add(withoutNul(argument)));
    return command;
  }

  /** No message here quotes a value, which may be a secret. */
  private static Map<String, String> environment(Value value) {
    if (!(value instanceof Mapping variables)) {
      throw value.error("must be names with values, as in {SEED: 1}");
    }
    Map<String, String> environment = new HashMap<>();
    variables
        .entries()
        .forEach(
            (name, variable) -> {
              if (name.isEmpty() || name.contains("=") || name.contains("\0")) {
                throw value.error("a name is empty or contains '=' or NUL; write NAME: value");
              }
              environment.put(name, withoutNul(variable));
            });
    return environment;
  }

  private static String withoutNul(Value value) {
    String text = value.text();
    if (text.indexOf('\0') >= 0) {
      throw value.error("contains a NUL character, which no process can be given");
    }
    return text;
  }
}
