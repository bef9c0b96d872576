package dev.allot.sim.trace;

import dev.allot.api.format.Fields;
import dev.allot.api.format.InputException;
import dev.allot.api.format.Value;
import dev.allot.core.Millis;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the pod and node lists of Alibaba's 2023 GPU cluster trace. */
public final class AlibabaTrace {
  /** The label that holds a node's kind of GPU. */
  static final String MODEL = "model";

  private static final List<String> POD_COLUMNS =
      List.of(
          "cpu_milli",
          "name",
          "memory_mib",
          "num_gpu",
          "gpu_milli",
          "creation_time",
          "deletion_time",
          "scheduled_time");
  private static final List<String> NODE_COLUMNS = List.of("cpu_milli", "sn", "memory_mib", "gpu");
  private static final int MAX_NODES = 100_000;
  private static final int MOST_GPUS = 1024;
  private static final int MEBIBYTE_BITS = 20;
  private static final Pattern BAR = Pattern.compile("\\|");

  private AlibabaTrace() {}

  /** The pods that ran, by their timestamps. */
  public static Trace read(InputStream input) throws IOException {
    Trace trace = new Trace(Attribute.QOS);
    pods(input).forEach(row -> trace.add(row.line(), () -> job(row)));
    return trace.finish();
  }

  /** What each pod asks for, whether it ran or not. */
  public static List<Ask> asks(InputStream input) throws IOException {
    List<Ask> asks = new ArrayList<>();
    pods(input).forEach(strictly(row -> asks.add(ask(row))));
    return asks;
  }

  public static List<NodeSpec> nodes(InputStream input) throws IOException {
    Map<String, NodeSpec> nodes = new LinkedHashMap<>();
    Table.open(
            new TraceText(input), NODE_COLUMNS, null, "a node list is like openb_node_list_*.csv")
        .forEach(
            strictly(
                row -> {
                  NodeSpec node = node(row.aligned());
                  if (nodes.put(node.name(), node) != null) {
                    throw new Skip("there is already a node '" + node.name() + "'");
                  } else if (nodes.size() > MAX_NODES) {
                    throw new Skip("there are more than the limit of " + MAX_NODES + " nodes");
                  }
                }));
    return List.copyOf(nodes.values());
  }

  private static Table pods(InputStream input) throws IOException {
    return Table.open(
        new TraceText(input), POD_COLUMNS, null, "a pod list is like openb_pod_list_*.csv");
  }

  /** For lists in which every row counts. */
  private static Consumer<Row> strictly(Consumer<Row> action) {
    return row -> {
      try {
        action.accept(row);
      } catch (Skip skip) {
        throw new InputException("", row.line(), skip.reason());
      } catch (InputException e) {
        throw new InputException(e.field(), row.line(), e.problem());
      }
    };
  }

  private static NodeSpec node(Row row) {
    if (row.text("sn").equalsIgnoreCase("total")) {
      throw new Skip("a row of totals is no node; remove it");
    }
    String model = row.text(MODEL);
    return new NodeSpec(
        Fields.nodeName(Value.of("sn", row.text("sn"))),
        resources(row, row.whole("gpu"), 1000),
        model.isEmpty() ? Map.of() : Map.of(MODEL, model));
  }

  private static TraceJob job(Row row) {
    Ask ask = ask(row);
    if (row.text("scheduled_time").isEmpty()) {
      throw new Skip("never started");
    } else if (row.text("deletion_time").isEmpty()) {
      throw new Skip("had not ended");
    }
    long runtime = row.whole("deletion_time") - row.whole("scheduled_time");
    if (runtime <= 0) {
      throw new Skip("has no run time");
    }
    return new TraceJob(
        row.text("name"),
        row.line(),
        row.whole("creation_time") * Millis.SECOND,
        runtime * Millis.SECOND,
        Millis.NEVER,
        ask,
        row.text("qos").isEmpty() ? Map.of() : Map.of(Attribute.QOS, row.text("qos")));
  }

  private static Ask ask(Row row) {
    long gpus = row.aligned().whole("num_gpu");
    long part = gpus == 0 ? 0 : row.whole("gpu_milli");
    if (part > 1000 || (gpus > 1 && part < 1000)) {
      throw new Skip("asks for neither whole GPUs nor a part of one");
    }
    Set<String> models =
        BAR.splitAsStream(row.text("gpu_spec"))
            .map(String::strip)
            .filter(model -> !model.isEmpty())
            .collect(Collectors.toUnmodifiableSet());
    return new Ask(resources(row, gpus, part), 1, models);
  }

  private static Resources resources(Row row, long gpus, long milliOfEach) {
    long mebibytes = row.whole("memory_mib");
    if (gpus > MOST_GPUS || mebibytes > Units.MAX_AMOUNT >> MEBIBYTE_BITS) {
      throw new Skip("has more memory or GPUs than any machine");
    }
    return new Resources(
        Map.of(
            Resources.CPU,
            row.whole("cpu_milli"),
            Resources.MEMORY,
            mebibytes << MEBIBYTE_BITS,
            Resources.GPU,
            gpus * milliOfEach));
  }
}
