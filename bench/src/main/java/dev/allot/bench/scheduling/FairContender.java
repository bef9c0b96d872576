package dev.allot.bench.scheduling;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;

/** YARN's FairScheduler, with no limit on a heartbeat and no wait before it preempts. */
final class FairContender extends YarnContender<FairScheduler> {
  private final Path file;

  FairContender(Workload workload, Path directory) {
    super(new FairScheduler(), workload, settings(directory.resolve("queues.xml")));
    file = directory.resolve("queues.xml");
    open();
  }

  @Override
  void describe(List<Workload.Branch> queues) {
    try {
      Files.writeString(
          file,
          """
          <allocations>
            <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
            <defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>
            <queueMaxAMShareDefault>-1</queueMaxAMShareDefault>
            <queue name="root">%s</queue>
          </allocations>
          """
              .formatted(xml(queues)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  void update() {
    scheduler.update();
  }

  /** The search is private to a thread that is never started here. */
  @Override
  List<RMContainer> search(ApplicationAttemptId claimant) {
    try {
      Field field = FairScheduler.class.getDeclaredField("preemptionThread");
      field.setAccessible(true);
      Object thread = field.get(scheduler);
      Method identify =
          thread.getClass().getDeclaredMethod("identifyContainersToPreempt", FSAppAttempt.class);
      identify.setAccessible(true);
      List<?> victims = (List<?>) identify.invoke(thread, scheduler.getSchedulerApp(claimant));
      return victims.stream().map(RMContainer.class::cast).toList();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("FairScheduler's search failed", e);
    }
  }

  private static YarnConfiguration settings(Path file) {
    YarnConfiguration settings = YarnContext.configuration();
    Map.of(
            "allocation.file",
            file.toString(),
            "assignmultiple",
            "true",
            "dynamic.max.assign",
            "false",
            "max.assign",
            "-1",
            "preemption",
            "true")
        .forEach((key, value) -> settings.set("yarn.scheduler.fair." + key, value));
    return settings;
  }

  private static String xml(List<Workload.Branch> queues) {
    return queues.stream()
        .map(
            queue ->
                "<queue name=\"%s\"><weight>%d</weight>%s</queue>"
                    .formatted(
                        queue.name(),
                        queue.weight(),
                        queue.path().equals(Workload.CLAIMANT)
                            ? "<fairSharePreemptionTimeout>0</fairSharePreemptionTimeout>"
                            : xml(queue.children())))
        .collect(Collectors.joining());
  }
}
