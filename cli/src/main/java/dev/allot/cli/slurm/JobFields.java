package dev.allot.cli.slurm;

import static dev.allot.cli.slurm.Directives.restated;

import dev.allot.api.format.Mapping;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The directives that are fields of a job file under another name. */
final class JobFields {
  private final Directives directives;
  private Mapping job = Mapping.empty();

  private JobFields(Directives directives) {
    this.directives = directives;
  }

  static Mapping of(Directives directives) {
    JobFields fields = new JobFields(directives);
    fields.put("name", Option.JOB_NAME, name -> name);
    fields.put("directory", Option.CHDIR, directory -> directory);
    fields.put("hold", Option.HOLD, hold -> hold);
    fields.put("requeue", Option.REQUEUE, requeue -> requeue);
    fields.put("queue", Option.PARTITION, JobFields::queue);
    fields.put("time_limit", Option.TIME, JobFields::timeLimit);
    fields.put("after", Option.DEPENDENCY, JobFields::after);
    directives.get(Option.ARRAY).ifPresent(fields::putArray);
    directives.oneOf(Option.NODELIST, Option.EXCLUDE).ifPresent(fields::putNodes);
    return fields.job;
  }

  private void put(String key, Option option, UnaryOperator<Value> translation) {
    Optional<Value> given = directives.get(option);
    if (given.isPresent()) {
      job = job.with(key, translation.apply(given.get()));
    }
  }

  private void putArray(Value indexes) {
    JobArray array = indexes.parse(JobArray::parse);
    job = job.with("count", restated(indexes, Integer.toString(array.count())));
    if (array.maxRunning() > 0 && array.maxRunning() < array.count()) {
      job = job.with("max_running", restated(indexes, Integer.toString(array.maxRunning())));
    }
  }

  private void putNodes(Option option) {
    Value list = directives.require(option);
    if (list.text().contains("[") || list.text().contains("/")) {
      throw list.error("ranges and files of names are not read; write each node's name");
    }
    List<String> names = List.of(list.text().split(",", -1));
    if (option == Option.NODELIST && names.size() > 1) {
      throw list.error("Slurm would give the job all of these nodes, and a script gets only one");
    }
    Value rule =
        option == Option.NODELIST ? list : Mapping.empty().with("not", restated(list, names));
    job = job.with("constraints", Mapping.empty().with("node", rule));
  }

  private static Value queue(Value partition) {
    if (partition.text().contains(",")) {
      throw partition.error("a job waits in one queue; name one");
    }
    return partition;
  }

  private static Value timeLimit(Value time) {
    long minutes = time.parse(Notation::minutes);
    return restated(time, minutes == 0 ? "never" : minutes + "m");
  }

  private static Value after(Value dependencies) {
    if (dependencies.text().contains("?")) {
      throw dependencies.error("'?' is not supported; a job waits for all of its dependencies");
    }
    Map<String, List<String>> jobs = new LinkedHashMap<>();
    for (String dependency : dependencies.text().split(",", -1)) {
      List<String> parts = List.of(dependency.split(":", -1));
      String outcome =
          switch (parts.getFirst()) {
            case "afterok" -> "success";
            case "afternotok" -> "failure";
            case "afterany" -> "either";
            default ->
                throw dependencies.error(
                    Texts.quote(parts.getFirst())
                        + " is not supported; use afterok, afternotok or afterany");
          };
      List<String> ids = parts.subList(1, parts.size());
      if (ids.isEmpty() || !ids.stream().allMatch(id -> id.matches("\\d+"))) {
        throw dependencies.error(Texts.quote(dependency) + " must name whole jobs by their ids");
      }
      jobs.computeIfAbsent(outcome, _ -> new ArrayList<>()).addAll(ids);
    }
    Mapping after = Mapping.empty();
    for (Map.Entry<String, List<String>> entry : jobs.entrySet()) {
      after = after.with(entry.getKey(), restated(dependencies, entry.getValue()));
    }
    return after;
  }
}
