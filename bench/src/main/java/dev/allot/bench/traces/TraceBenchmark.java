package dev.allot.bench.traces;

import dev.allot.bench.Row;
import dev.allot.bench.Run;
import dev.allot.bench.Target;
import dev.allot.core.Millis;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.Policy;
import dev.allot.sim.Simulation;
import dev.allot.sim.score.Score;
import dev.allot.sim.score.Scorekeeper;
import dev.allot.sim.trace.AlibabaTrace;
import dev.allot.sim.trace.Ask;
import dev.allot.sim.trace.Replay;
import dev.allot.sim.trace.Routes;
import dev.allot.sim.trace.SwfLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.LongStream;

/** The quality of decisions on public histories, beside the figures published for them. */
public final class TraceBenchmark {
  private static final String NODES = "alibaba-gpu-2023/openb_node_list_gpu_node.csv";

  private TraceBenchmark() {}

  public static void run(Run run) throws IOException {
    // EASY's mean bounded slowdowns are those in the results of jad-darrous/predictsim.
    backfill(run, "KTH", "KTH-SP2-1996-2-filtered", 92.58);
    backfill(run, "CTC", "CTC-SP2-1996-3.1-cln", 49.57);
    backfill(run, "NASA", "NASA-iPSC-1993-3.1-cln", Double.NaN);
    // FGD's allocations are those in the results of hkust-adsl/kubernetes-scheduler-simulator.
    fill(run, "default", 95.39);
    fill(run, "gpuspec33", 94.55);
  }

  /** Allot's {@code fifo} is EASY, so it stands in for it where nothing is published. */
  private static void backfill(Run run, String name, String log, double published)
      throws IOException {
    Path file = run.data().resolve("swf/" + log + ".swf.gz");
    if (!isThere(run, file)) {
      return;
    }
    Replay replay;
    try (InputStream input = Files.newInputStream(file)) {
      replay = new Replay(SwfLog.read(input), List.of());
    }
    List<Score> scores =
        List.of(Policy.FIFO, Policy.SHORT_FIRST).parallelStream()
            .map(policy -> score(replay, policy))
            .toList();
    Score easy = scores.getFirst();
    Score shortFirst = scores.getLast();
    Row slowdown =
        Row.of(name + ", short_first: mean bounded slowdown", "", shortFirst.meanBoundedSlowdown())
            .beside("fifo", easy.meanBoundedSlowdown());
    Row longest =
        Row.of(name + ", short_first: longest wait", "s", (double) shortFirst.maxWait().toSeconds())
            .beside("fifo", (double) easy.maxWait().toSeconds());
    if (!Double.isNaN(published)) {
      run.report(
          Row.of(
                  name + ", fifo: slowdown's distance from published EASY",
                  "%",
                  100 * Math.abs(easy.meanBoundedSlowdown() / published - 1))
              .wanting(Target.atMost(3)));
      slowdown = slowdown.beside("EASY", published).wanting(Target.atMostTimes(0.5));
      longest = longest.wanting(Target.atMostTimes(1.5));
    }
    run.report(slowdown);
    run.report(longest);
  }

  private static Score score(Replay replay, Policy policy) {
    Scorekeeper scorekeeper = new Scorekeeper();
    Simulation simulation =
        Simulation.replay(
            replay.scenario(null, Routes.USUAL, Millis.NEVER).under(policy), scorekeeper);
    return scorekeeper.scorecard(simulation).total();
  }

  private static void fill(Run run, String list, double published) throws IOException {
    Path file = run.data().resolve("alibaba-gpu-2023/openb_pod_list_" + list + ".csv");
    if (!isThere(run, file) || !isThere(run, run.data().resolve(NODES))) {
      return;
    }
    try (InputStream nodeList = Files.newInputStream(run.data().resolve(NODES));
        InputStream podList = Files.newInputStream(file)) {
      List<NodeSpec> nodes = AlibabaTrace.nodes(nodeList);
      List<Ask> pods = AlibabaTrace.asks(podList);
      DoubleSummaryStatistics allocated =
          LongStream.range(0, run.size(10, 1))
              .parallel()
              .mapToDouble(i -> GpuFill.allocated(nodes, pods, run.seed() + i))
              .summaryStatistics();
      String name = "Alibaba " + list + ": GPUs allocated at 130% demand, ";
      run.report(
          Row.of(name + "mean", "%", allocated.getAverage())
              .beside("FGD", published)
              .wanting(Target.atLeastTimes(1)));
      run.report(Row.of(name + "worst seed", "%", allocated.getMin()));
    }
  }

  private static boolean isThere(Run run, Path file) {
    if (!Files.exists(file)) {
      run.skip("there is no " + file);
    }
    return Files.exists(file);
  }
}
