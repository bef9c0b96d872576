package dev.allot.bench.scheduling;

import java.util.List;

/** A scheduler in this process, on one thread, with a workload's nodes, queues and jobs. */
interface Contender {
  /**
   * What a claim did.
   *
   * @param victims includes tasks that started during the claim, which are not in {@code taken}
   * @param taken the victims that were in the layout
   */
  record Claimed(double planningMillis, int placed, int victims, List<Layout.Task> taken) {}

  /** What runs. {@code fullness} is the used part of the scarcest resource. */
  record Use(long tasks, double fullness) {}

  /** Places waiting tasks on the empty cluster. */
  void fill();

  /** Takes the layout's tasks as running, as it would after a restart. */
  void adopt(Layout layout);

  /** Ends an adopted task, and offers its room. */
  void replace(Layout.Task task);

  /** Submits the job, and ends its victims at once until it runs or nothing more helps. */
  Claimed claim(Workload.Job job);

  Use use();
}
