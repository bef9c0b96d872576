package dev.allot.bench.scheduling;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerPreemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.apache.hadoop.yarn.util.SystemClock;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;

/** YARN's CapacityScheduler, synchronous, with no limit on a heartbeat or a round of preemption. */
final class CapacityContender extends YarnContender<CapacityScheduler> {
  private static final String PREFIX = "yarn.scheduler.capacity.";

  private final ProportionalCapacityPreemptionPolicy policy;

  CapacityContender(Workload workload) {
    super(new CapacityScheduler(), workload, settings());
    scheduler.setConf(context.getYarnConfiguration());
    open();
    policy =
        new ProportionalCapacityPreemptionPolicy(context, scheduler, SystemClock.getInstance());
  }

  @Override
  void describe(List<Workload.Branch> queues) {
    describe("root", queues);
  }

  private void describe(String parent, List<Workload.Branch> queues) {
    Configuration settings = context.getYarnConfiguration();
    if (queues.isEmpty()) {
      settings.set(PREFIX + parent + ".user-limit-factor", "-1");
      return;
    }
    settings.set(
        PREFIX + parent + ".queues",
        queues.stream().map(Workload.Branch::name).collect(Collectors.joining(",")));
    for (Workload.Branch queue : queues) {
      String path = parent + "." + queue.name();
      settings.set(PREFIX + path + ".capacity", queue.weight() + "w");
      describe(path, queue.children());
    }
  }

  /** It has nothing to do between heartbeats. */
  @Override
  void update() {}

  @Override
  List<RMContainer> search(ApplicationAttemptId claimant) {
    policy.editSchedule();
    List<RMContainer> victims = new ArrayList<>();
    for (ContainerPreemptEvent notice : takeNotices()) {
      if (notice.getType() == SchedulerEventType.KILL_RESERVED_CONTAINER) {
        scheduler.handle(notice);
      } else {
        victims.add(notice.getContainer());
      }
    }
    return victims;
  }

  private static YarnConfiguration settings() {
    YarnConfiguration settings = YarnContext.configuration();
    Map.of(
            "resource-calculator",
            DominantResourceCalculator.class.getName(),
            "schedule-asynchronously.enable",
            "false",
            "per-node-heartbeat.maximum-container-assignments",
            "-1",
            "per-node-heartbeat.maximum-offswitch-assignments",
            "1000000",
            "node-locality-delay",
            "-1",
            "maximum-applications",
            "100000000",
            "maximum-am-resource-percent",
            "1")
        .forEach((key, value) -> settings.set(PREFIX + key, value));
    Map.of(
            "total_preemption_per_round",
            "1",
            "natural_termination_factor",
            "1",
            "select_based_on_reserved_containers",
            "true")
        .forEach(
            (key, value) ->
                settings.set("yarn.resourcemanager.monitor.capacity.preemption." + key, value));
    settings.setBoolean(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, true);
    settings.set(YarnConfiguration.RM_SCHEDULER_MONITOR_POLICIES, "");
    return settings;
  }
}
