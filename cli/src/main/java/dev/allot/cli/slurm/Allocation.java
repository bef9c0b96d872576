package dev.allot.cli.slurm;

import dev.allot.api.format.Amounts;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import dev.allot.core.resource.Resources;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The room that a script asks for. Slurm runs a script once however many tasks it names, so all of
 * their room goes to one Allot task, on one node.
 */
final class Allocation {
  private static final Pattern GRES = Pattern.compile("(?:gres[:/])?([a-z][\\w.-]*)(?::(.*))?");

  private final Directives directives;
  private final int tasks;
  private final Map<String, Value> resources = new LinkedHashMap<>();

  /** {@code overrides} are the command line's, which amounts for each CPU or GPU must follow. */
  Allocation(Directives directives, Mapping overrides) {
    this.directives = directives;
    directives.get(Option.NODES).ifPresent(Allocation::checkOneNode);
    tasks = readTasks();
    directives.get(Option.GRES).ifPresent(this::readGres);
    directives
        .oneOf(Option.GPUS, Option.GPUS_PER_NODE, Option.GPUS_PER_TASK)
        .ifPresent(this::readGpus);
    overrides.get(Resources.GPU).ifPresent(gpus -> resources.put(Resources.GPU, gpus));
    readCpus();
    overrides.get(Resources.CPU).ifPresent(cpus -> resources.put(Resources.CPU, cpus));
    directives
        .oneOf(Option.MEM, Option.MEM_PER_CPU, Option.MEM_PER_GPU)
        .ifPresent(this::readMemory);
  }

  /** Slurm's tasks, not Allot's. */
  int tasks() {
    return tasks;
  }

  Mapping resources() {
    Mapping amounts = Mapping.empty();
    for (Map.Entry<String, Value> amount : resources.entrySet()) {
      amounts = amounts.with(amount.getKey(), amount.getValue());
    }
    return amounts;
  }

  private static void checkOneNode(Value nodes) {
    if (nodes.parse(text -> Notation.positive(text.replaceFirst("-\\d+$", ""))) > 1) {
      throw nodes.error(
          "Slurm runs the script on one node and leaves the rest to srun, which Allot lacks; for"
              + " one copy on each node, use 'allot submit --gang --count N --at-most node=1'");
    }
  }

  private int readTasks() {
    Optional<Integer> perNode = positive(Option.NTASKS_PER_NODE);
    int total = positive(Option.NTASKS).or(() -> perNode).orElse(1);
    if (total > perNode.orElse(total)) {
      throw directives
          .require(Option.NTASKS_PER_NODE)
          .error("with --ntasks, this needs several nodes");
    }
    return total;
  }

  private void readGres(Value list) {
    if (list.text().equalsIgnoreCase("none")) {
      return;
    }
    for (String item : list.text().split(",", -1)) {
      Matcher gres = GRES.matcher(item);
      if (!gres.matches()) {
        throw list.error(Texts.quote(item) + " is not NAME or NAME:COUNT");
      }
      String count = gres.group(2) == null ? "1" : gres.group(2);
      put(gres.group(1), list, Long.toString(untyped(list, count)));
    }
  }

  private void readGpus(Option option) {
    Value gpus = directives.require(option);
    long count = untyped(gpus, gpus.text());
    put(Resources.GPU, gpus, Long.toString(option == Option.GPUS_PER_TASK ? count * tasks : count));
  }

  private void readCpus() {
    Option option = directives.oneOf(Option.CPUS_PER_TASK, Option.CPUS_PER_GPU).orElse(null);
    if (option != null) {
      Value each = directives.require(option);
      long times = option == Option.CPUS_PER_TASK ? tasks : whole(Resources.GPU, each);
      put(
          Resources.CPU,
          each,
          Long.toString(Math.max(tasks, each.parse(Notation::positive) * times)));
    } else if (!resources.isEmpty()
        || Stream.of(Option.NTASKS, Option.NTASKS_PER_NODE, Option.MEM, Option.MEM_PER_CPU)
            .anyMatch(sizing -> directives.get(sizing).isPresent())) {
      resources.put(Resources.CPU, Value.of("--ntasks", Integer.toString(tasks)));
    }
  }

  private void readMemory(Option option) {
    Value size = directives.require(option);
    long times =
        switch (option) {
          case MEM_PER_CPU -> whole(Resources.CPU, size);
          case MEM_PER_GPU -> whole(Resources.GPU, size);
          default -> 1;
        };
    long each = size.parse(Notation::mebibytes);
    put(
        Resources.MEMORY,
        size,
        BigInteger.valueOf(each).multiply(BigInteger.valueOf(times)) + "Mi");
  }

  /** How many CPUs or GPUs the job has, for an option that counts by them. */
  private long whole(String resource, Value neededBy) {
    Value amount = resources.get(resource);
    long thousandths = amount == null ? 0 : amount.parse(text -> Amounts.parse(resource, text));
    if (thousandths == 0) {
      throw neededBy.error("the job asks for no " + resource);
    }
    return Math.ceilDiv(thousandths, 1000);
  }

  private void put(String resource, Value source, String amount) {
    if (resources.put(resource, Directives.restated(source, amount)) != null) {
      throw source.error("the job's " + resource + " is given twice");
    }
  }

  private Optional<Integer> positive(Option option) {
    return directives.get(option).map(value -> value.parse(Notation::positive));
  }

  private static long untyped(Value source, String count) {
    if (count.contains(":") || count.matches("\\p{Alpha}.*")) {
      throw source.error(
          "a type is a node's label in Allot; leave it out, and use 'allot submit --constraint"
              + " LABEL=VALUE'");
    }
    return source.parse(_ -> Notation.count(count));
  }
}
