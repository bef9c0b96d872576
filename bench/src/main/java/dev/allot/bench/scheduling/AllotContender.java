package dev.allot.bench.scheduling;

import static dev.allot.bench.Checks.check;

import dev.allot.bench.Timings;
import dev.allot.core.Scheduler;
import dev.allot.core.event.Event;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.resource.Resources;
import dev.allot.core.view.NodeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Allot's scheduler, with every rule on. */
final class AllotContender implements Contender {
  static final long NOW = Layout.OLDEST_MILLIS;

  final Scheduler scheduler = new Scheduler();

  private final int nodes;
  private final Map<AttemptId, Layout.Task> adopted = new HashMap<>();

  AllotContender(Workload workload) {
    nodes = workload.nodes();
    IntStream.range(0, nodes).forEach(node -> scheduler.joinNode(0, Workload.node(node)));
    scheduler.configure(0, workload.queueConfig(), /* force= */ false);
    workload.jobs().forEach(job -> scheduler.submit(0, job.spec()));
    scheduler.drainEvents();
  }

  @Override
  public void fill() {
    pass(0);
  }

  @Override
  public void adopt(Layout layout) {
    for (Layout.Task task : layout.tasks()) {
      adopted.put(idOf(task), task);
      scheduler.replay(
          new Event.Started(
              NOW - task.ageMillis(), idOf(task), Workload.nodeName(task.node()), List.of()));
    }
    List<Event> events = pass(NOW);
    check(events.isEmpty(), "Allot changed the layout: " + events.stream().limit(3).toList());
  }

  @Override
  public void replace(Layout.Task task) {
    scheduler.attemptEnded(NOW, idOf(task), new Exit(0, false, NOW, ""));
    pass(NOW);
  }

  @Override
  public Claimed claim(Workload.Job job) {
    long id = scheduler.submit(NOW, job.spec()).job();
    long start = System.nanoTime();
    List<Event> events = pass(NOW);
    double millis = Timings.millisSince(start);
    List<AttemptId> victims = new ArrayList<>();
    while (!events.isEmpty()) {
      for (Event event : events) {
        if (event instanceof Event.Preempting notice) {
          victims.add(notice.attempt());
          scheduler.attemptEnded(NOW, notice.attempt(), new Exit(143, true, NOW, ""));
        }
      }
      events = pass(NOW);
    }
    List<Layout.Task> taken =
        victims.stream().flatMap(victim -> Stream.ofNullable(adopted.get(victim))).toList();
    return new Claimed(millis, scheduler.attemptsOf(id).size(), victims.size(), taken);
  }

  @Override
  public Use use() {
    long tasks = 0;
    Resources used = Resources.NONE;
    for (NodeView node : scheduler.nodeTotals()) {
      tasks += node.attempts();
      used = used.plus(node.used());
    }
    Resources node = Size.NODE.resources();
    return new Use(
        tasks,
        Math.max(
                (double) used.get(Resources.CPU) / (double) node.get(Resources.CPU),
                (double) used.get(Resources.MEMORY) / (double) node.get(Resources.MEMORY))
            / nodes);
  }

  private List<Event> pass(long now) {
    scheduler.schedule(now);
    return scheduler.drainEvents();
  }

  private static AttemptId idOf(Layout.Task task) {
    return new AttemptId(task.job() + 1L, task.index(), 1);
  }
}
