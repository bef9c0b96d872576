package dev.allot.bench.scheduling;

import static dev.allot.bench.Checks.check;

import dev.allot.bench.Timings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.protocolrecords.NMContainerStatus;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.placement.ApplicationPlacementContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAttemptAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerPreemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;

/** One of YARN's schedulers, driven by node heartbeats back to back. */
abstract class YarnContender<S extends AbstractYarnScheduler<?, ?>> implements Contender {
  /** Heartbeats that find little room are slow, so the last of the filling is not asked of YARN. */
  private static final double FULL_ENOUGH = 0.95;

  private static final int MAX_ROUNDS = 20;
  private static final String USER = "user";
  private static final Priority PRIORITY = Priority.newInstance(0);

  final S scheduler;
  final RMContextImpl context;

  private final Workload workload;
  private final List<RMNode> nodes = new ArrayList<>();
  private final List<ApplicationAttemptId> apps = new ArrayList<>();
  private final Map<ContainerId, Layout.Task> adopted = new HashMap<>();
  private final List<ContainerPreemptEvent> notices = new ArrayList<>();
  private long heartbeats;

  YarnContender(S scheduler, Workload workload, YarnConfiguration settings) {
    this.scheduler = scheduler;
    this.workload = workload;
    context =
        YarnContext.create(
            settings,
            event -> {
              if (event instanceof ContainerPreemptEvent notice) {
                notices.add(notice);
              }
            });
    context.setScheduler(scheduler);
    scheduler.setRMContext(context);
  }

  /**
   * Puts these queues below the root, in the settings or wherever else the scheduler reads them.
   */
  abstract void describe(List<Workload.Branch> queues);

  /** What the scheduler's own threads do between heartbeats. */
  abstract void update();

  /** One search for victims, which is what a claim's planning time counts. */
  abstract List<RMContainer> search(ApplicationAttemptId claimant);

  /** Each new node recomputes every queue, so the tree comes after the nodes. */
  final void open() {
    describe(List.of(workload.claimant()));
    scheduler.init(context.getYarnConfiguration());
    for (int index = 0; index < workload.nodes(); index++) {
      RMNode node = YarnContext.node(context, index);
      nodes.add(node);
      context.getRMNodes().put(node.getNodeID(), node);
      scheduler.handle(new NodeAddedSchedulerEvent(node));
    }
    describe(Stream.concat(Stream.of(workload.claimant()), workload.queues().stream()).toList());
    try {
      scheduler.reinitialize(context.getYarnConfiguration(), context);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    workload.jobs().forEach(this::submit);
    long asked =
        workload.jobs().stream()
            .mapToLong(job -> 1024L * job.size().gibibytes() * job.count())
            .sum();
    check(
        scheduler.getRootQueueMetrics().getPendingMB() == asked,
        "YARN did not take the requests as they were");
    update();
  }

  @Override
  public final void fill() {
    for (long before = -1; use().tasks() > before; ) {
      before = use().tasks();
      for (RMNode node : nodes) {
        heartbeat(node);
        if (use().fullness() >= FULL_ENOUGH) {
          return;
        }
      }
    }
  }

  @Override
  public final void adopt(Layout layout) {
    context.setWorkPreservingRecoveryEnabled(true);
    layout
        .byNode()
        .forEach(
            (node, tasks) ->
                scheduler.recoverContainersOnNode(
                    tasks.stream().map(this::statusOf).toList(), nodes.get(node)));
    context.setWorkPreservingRecoveryEnabled(false);
    int[] running = new int[apps.size()];
    for (Layout.Task task : layout.tasks()) {
      adopted.put(idOf(task), task);
      running[task.job()]++;
    }
    for (int app = 0; app < running.length; app++) {
      Workload.Job job = workload.jobs().get(app);
      ask(apps.get(app), job.size(), job.count() - running[app]);
    }
    update();
  }

  @Override
  public final void replace(Layout.Task task) {
    end(scheduler.getRMContainer(idOf(task)), RMContainerEventType.RELEASED);
    heartbeat(nodes.get(task.node()));
  }

  @Override
  public final Claimed claim(Workload.Job job) {
    ApplicationAttemptId claimant = submit(job);
    List<ContainerId> victims = new ArrayList<>();
    double millis = 0;
    for (int round = 0; round < MAX_ROUNDS && running(claimant) < job.count(); round++) {
      update();
      long start = System.nanoTime();
      List<RMContainer> found = search(claimant);
      millis += Timings.millisSince(start);
      for (RMContainer victim : found) {
        victims.add(victim.getContainerId());
        end(victim, RMContainerEventType.KILL);
      }
      nodes.forEach(this::heartbeat);
    }
    List<Layout.Task> taken =
        victims.stream()
            .distinct()
            .flatMap(victim -> Stream.ofNullable(adopted.get(victim)))
            .toList();
    return new Claimed(millis, running(claimant), Set.copyOf(victims).size(), taken);
  }

  @Override
  public final Use use() {
    QueueMetrics root = scheduler.getRootQueueMetrics();
    double scarcest =
        Math.max(
            (double) root.getAllocatedVirtualCores() / Size.NODE.cores(),
            (double) root.getAllocatedMB() / 1024 / Size.NODE.gibibytes());
    return new Use(root.getAllocatedContainers(), scarcest / nodes.size());
  }

  /** What the scheduler has asked the ResourceManager to preempt since the last call. */
  final List<ContainerPreemptEvent> takeNotices() {
    List<ContainerPreemptEvent> taken = List.copyOf(notices);
    notices.clear();
    return taken;
  }

  private void heartbeat(RMNode node) {
    scheduler.handle(new NodeUpdateSchedulerEvent(node));
    if (++heartbeats % nodes.size() == 0) {
      update();
    }
  }

  private int running(ApplicationAttemptId app) {
    return scheduler.getApplicationAttempt(app).getLiveContainers().size();
  }

  private void end(RMContainer container, RMContainerEventType how) {
    scheduler.completedContainer(
        container,
        SchedulerUtils.createAbnormalContainerStatus(container.getContainerId(), "ended"),
        how);
    // The room stays taken until the node says that the process is gone.
    scheduler
        .getSchedulerNode(container.getAllocatedNode())
        .releaseContainer(container.getContainerId(), true);
  }

  /** An unmanaged application master takes no room and meets no limit. */
  private ApplicationAttemptId submit(Workload.Job job) {
    ApplicationId id = ApplicationId.newInstance(1, apps.size() + 1);
    String queue = "root." + job.queue().replace('/', '.');
    ApplicationSubmissionContext submission =
        ApplicationSubmissionContext.newInstance(
            id, "job", queue, PRIORITY, null, true, false, 1, null);
    context
        .getRMApps()
        .put(
            id,
            new RMAppImpl(
                id,
                context,
                context.getYarnConfiguration(),
                "job",
                USER,
                queue,
                submission,
                scheduler,
                null,
                0,
                "YARN",
                Set.of(),
                List.of()));
    scheduler.handle(
        new AppAddedSchedulerEvent(
            id, queue, USER, false, null, PRIORITY, new ApplicationPlacementContext(queue)));
    ApplicationAttemptId app = ApplicationAttemptId.newInstance(id, 1);
    scheduler.handle(new AppAttemptAddedSchedulerEvent(app, false));
    apps.add(app);
    ask(app, job.size(), job.count());
    return app;
  }

  private void ask(ApplicationAttemptId app, Size size, int count) {
    ResourceRequest request =
        ResourceRequest.newInstance(
            PRIORITY, ResourceRequest.ANY, YarnContext.resource(size), count, true, "");
    scheduler.allocate(app, List.of(request), null, List.of(), null, null, new ContainerUpdates());
  }

  /** YARN tells age by id. These are below all that it gives out, which begin above zero. */
  private ContainerId idOf(Layout.Task task) {
    return ContainerId.newContainerId(apps.get(task.job()), task.index() - 1_000_000L);
  }

  private NMContainerStatus statusOf(Layout.Task task) {
    return NMContainerStatus.newInstance(
        idOf(task),
        0,
        ContainerState.RUNNING,
        YarnContext.resource(task.size()),
        "",
        0,
        PRIORITY,
        System.currentTimeMillis() - task.ageMillis());
  }
}
