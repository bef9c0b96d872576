package dev.allot.api.metrics;

import static dev.allot.core.resource.Resources.CPU;
import static dev.allot.core.resource.Resources.MEMORY;
import static java.util.Objects.requireNonNull;

import dev.allot.core.figures.Figures;
import dev.allot.core.figures.QueueFigures;
import dev.allot.core.job.JobState;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One queue as YARN's {@code QueueMetrics} bean. The misspellings are YARN's, and part of the
 * names.
 */
public final class QueueBean {
  private static final List<String> AGES =
      List.of("running_0", "running_60", "running_300", "running_1440");

  /** What YARN shows for a queue with no maximum. */
  private static final long UNLIMITED = Integer.MAX_VALUE;

  private final QueueFigures queue;
  private final Resources available;
  private final List<String> levels = new ArrayList<>(List.of(QueueConfig.ROOT));

  private QueueBean(QueueFigures queue, Resources available) {
    this.queue = queue;
    this.available = available;
    if (!queue.path().equals(QueueConfig.ROOT)) {
      levels.addAll(List.of(queue.path().split("/", -1)));
    }
  }

  /** The root first, and each queue after its parent. */
  public static List<QueueBean> all(Figures figures) {
    List<QueueBean> beans = new ArrayList<>();
    Map<String, Resources> available = new HashMap<>();
    available.put(
        QueueConfig.ROOT, within(figures.capacity().amounts(), figures.root(), figures.capacity()));
    for (QueueFigures queue : figures.queues()) {
      Resources above = requireNonNull(available.get(QueueConfig.parentOf(queue.path())));
      Resources own = within(queue.limit(), queue, above);
      available.put(queue.path(), own);
      beans.add(new QueueBean(queue, own));
    }
    return beans;
  }

  /** Every bean's attributes, by its queue's path. */
  public static Map<String, Map<String, Number>> attributesByPath(Figures figures) {
    Map<String, Map<String, Number>> byPath = new LinkedHashMap<>();
    all(figures).forEach(bean -> byPath.put(bean.queue.path(), bean.attributes()));
    return byPath;
  }

  /** As a JMX object name. No character that a queue's name may have needs quoting in one. */
  public String name() {
    return "Hadoop:service=ResourceManager,name=" + modelerType();
  }

  /** The bean as {@code /jmx} shows it: its names, then its attributes. */
  public Map<String, Object> document() {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("name", name());
    document.put("modelerType", modelerType());
    document.put(
        "tag.Queue",
        String.join(".", levels.stream().map(level -> level.replace(".", "_dot_")).toList()));
    document.put("tag.Context", "yarn");
    document.putAll(attributes());
    return document;
  }

  private String modelerType() {
    StringBuilder type = new StringBuilder("QueueMetrics");
    for (int depth = 0; depth < levels.size(); depth++) {
      type.append(",q").append(depth).append('=').append(levels.get(depth));
    }
    return type.toString();
  }

  private Map<String, Number> attributes() {
    Map<String, Number> bean = LinkedHashMap.newLinkedHashMap(64);
    applications(bean);
    containers(bean);
    shares(bean);
    preemption(bean);
    starvation(bean, "Min", queue.belowGuarantee());
    starvation(bean, "Fair", queue.belowFairShare());
    return bean;
  }

  private void applications(Map<String, Number> bean) {
    QueueFigures.Gauges now = queue.now();
    Map<JobState, Long> ended = queue.total().jobsEnded();
    bean.put("AppsSubmitted", queue.total().jobsSubmitted());
    bean.put("AppsRunning", (long) now.runningJobs());
    bean.put("AppsPending", (long) now.pendingJobs());
    bean.put("AppsCompleted", ended.getOrDefault(JobState.SUCCEEDED, 0L));
    bean.put("AppsKilled", ended.getOrDefault(JobState.CANCELLED, 0L));
    bean.put("AppsFailed", ended.getOrDefault(JobState.FAILED, 0L));
    bean.put("ActiveUsers", (long) now.users());
    bean.put("ActiveApplications", (long) now.runningJobs() + now.pendingJobs());
    for (int age = 0; age < AGES.size(); age++) {
      bean.put(AGES.get(age), now.runningJobsByAge().get(age).longValue());
    }
  }

  private void containers(Map<String, Number> bean) {
    QueueFigures.Gauges now = queue.now();
    QueueFigures.Load pending = now.waiting().plus(now.held());
    put(bean, "AllocatedMB", "AllocatedVCores", now.running().resources());
    bean.put("AllocatedContainers", now.running().tasks());
    put(bean, "PendingMB", "PendingVCores", pending.resources());
    bean.put("PendingContainers", pending.tasks());
    put(bean, "ReservedMB", "ReservedVCores", now.held().resources());
    bean.put("ReservedContainers", now.held().tasks());
    put(bean, "AvailableMB", "AvailableVCores", available);
    bean.put("AggregateContainersAllocated", queue.total().attemptsStarted());
    bean.put(
        "AggregateContainersReleased",
        queue.total().attemptsEnded().values().stream().mapToLong(Long::longValue).sum());
  }

  private void shares(Map<String, Number> bean) {
    put(bean, "FairShareMB", "FairShareVCores", queue.fairShare());
    put(bean, "SteadyFairShareMB", "SteadyFairShareVCores", queue.steadyShare());
    put(bean, "MinShareMB", "MinShareVCores", queue.guarantee());
    bean.put("MaxShareMB", limit(MEMORY));
    bean.put("MaxShareVCores", limit(CPU));
  }

  private void preemption(Map<String, Number> bean) {
    QueueFigures.Counters total = queue.total();
    QueueFigures.Load underNotice = queue.now().underNotice();
    long killed = total.preemptions().stream().mapToLong(QueueFigures.Preemptions::attempts).sum();
    bean.put("PreemptedContainersCummulative", killed);
    put(bean, "PreemptedMemoryMBCummulative", "PreemptedCpuVcoresCummulative", total.preempted());
    bean.put("UnderPreemptionContainers", underNotice.tasks());
    put(bean, "UnderPreemptionMemoryMB", "UnderPreemptionCpuVcores", underNotice.resources());
    bean.put("AggregateContainersPreempted", killed);
    put(bean, "AggregateMemoryMBPreempted", "AggregateVcoresPreempted", total.preempted());
    bean.put(
        "AggregateMemoryMBSecondsPreempted",
        Readings.ofWhole(MEMORY, total.lostSuffered().get(MEMORY)));
    bean.put(
        "AggregateVcoreSecondsPreempted", Readings.ofWhole(CPU, total.lostSuffered().get(CPU)));
  }

  private static void starvation(
      Map<String, Number> bean, String share, QueueFigures.Starvation starved) {
    put(bean, share + "PreemptionAskMemoryMB", share + "PreemptionAskCpuVcores", starved.ask());
    bean.put(share + "SharedStarvedTimeNumOps", starved.spells());
    bean.put(
        share + "SharedStarvedTimeAvgTime",
        (double) starved.totalMillis() / (double) Math.max(1, starved.spells()));
    bean.put(share + "SharedStarvedTimeCurrentMs", starved.presentMillis());
    bean.put(share + "SharedStarvedTimeTotalMs", starved.totalMillis());
  }

  private Number limit(String resource) {
    Long limit = queue.limit().get(resource);
    return limit == null ? UNLIMITED : Readings.amount(resource, limit);
  }

  private static void put(Map<String, Number> bean, String memory, String cpu, Resources amounts) {
    bean.put(memory, Readings.amount(MEMORY, amounts.get(MEMORY)));
    bean.put(cpu, Readings.amount(CPU, amounts.get(CPU)));
  }

  /** As much of the room as the queue can take before it reaches one of the bounds. */
  private static Resources within(Map<String, Long> bounds, QueueFigures queue, Resources room) {
    Resources taken = queue.now().running().resources().plus(queue.now().held().resources());
    Map<String, Long> left = new HashMap<>(room.amounts());
    bounds.forEach(
        (name, bound) -> left.put(name, Math.clamp(bound - taken.get(name), 0, room.get(name))));
    return new Resources(left);
  }
}
