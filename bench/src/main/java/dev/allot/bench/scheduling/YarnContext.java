package dev.allot.bench.scheduling;

import java.util.function.Consumer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.yarn.LocalConfigurationProvider;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.ahs.RMApplicationHistoryWriter;
import org.apache.hadoop.yarn.server.resourcemanager.metrics.NoOpSystemMetricPublisher;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PlacementManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.ContainerAllocationExpirer;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeImpl;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.constraint.AllocationTagsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.constraint.MemoryPlacementConstraintManager;
import org.apache.hadoop.yarn.server.resourcemanager.security.NMTokenSecretManagerInRM;
import org.apache.hadoop.yarn.server.resourcemanager.security.RMContainerTokenSecretManager;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** The least of a ResourceManager that YARN's schedulers need: no RPC, store or threads. */
final class YarnContext {
  private YarnContext() {}

  static YarnConfiguration configuration() {
    YarnConfiguration settings = new YarnConfiguration();
    settings.setInt(
        YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, 1024 * Size.NODE.gibibytes());
    settings.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, Size.NODE.cores());
    return settings;
  }

  /** Events for the rest of the ResourceManager go to {@code listener}. */
  static RMContextImpl create(YarnConfiguration settings, Consumer<Object> listener) {
    DefaultMetricsSystem.shutdown();
    DefaultMetricsSystem.setMiniClusterMode(true);
    QueueMetrics.clearQueueMetrics();
    // Without this, requests are silently cut to the default maximum.
    ResourceUtils.resetResourceTypes(settings);

    RMContainerTokenSecretManager containerTokens = new RMContainerTokenSecretManager(settings);
    containerTokens.rollMasterKey();
    NMTokenSecretManagerInRM nodeTokens = new NMTokenSecretManagerInRM(settings);
    nodeTokens.rollMasterKey();
    Dispatcher dispatcher = dispatcher(listener);
    RMContextImpl context =
        new RMContextImpl(
            dispatcher,
            new ContainerAllocationExpirer(dispatcher),
            null,
            null,
            null,
            null,
            containerTokens,
            nodeTokens,
            null);
    context.setYarnConfiguration(settings);
    context.setConfigurationProvider(new LocalConfigurationProvider());
    context.setRMApplicationHistoryWriter(new RMApplicationHistoryWriter());
    context.setSystemMetricsPublisher(new NoOpSystemMetricPublisher());
    RMNodeLabelsManager labels = new RMNodeLabelsManager();
    labels.init(settings);
    context.setNodeLabelManager(labels);
    context.setAllocationTagsManager(new AllocationTagsManager(context));
    context.setPlacementConstraintManager(new MemoryPlacementConstraintManager());
    context.setQueuePlacementManager(new PlacementManager());
    return context;
  }

  /** Its name is a loopback address, so that nothing looks it up. */
  static RMNode node(RMContext context, int index) {
    String host = "127.1." + index / 256 + "." + index % 256;
    return new RMNodeImpl(
        NodeId.newInstance(host, 1),
        context,
        host,
        1,
        2,
        new NodeBase(host, "/rack"),
        resource(Size.NODE),
        "3.5.0") {
      // CapacityScheduler places nothing on a node that is still new.
      @Override
      public NodeState getState() {
        return NodeState.RUNNING;
      }
    };
  }

  static Resource resource(Size size) {
    return Resource.newInstance(1024 * size.gibibytes(), size.cores());
  }

  @SuppressWarnings("rawtypes") // Hadoop's interface has them.
  private static Dispatcher dispatcher(Consumer<Object> listener) {
    EventHandler<org.apache.hadoop.yarn.event.Event> handler =
        event -> {
          if (event instanceof RMAppEvent app && app.getType() == RMAppEventType.APP_REJECTED) {
            throw new IllegalStateException(app.getDiagnosticMsg());
          }
          listener.accept(event);
        };
    return new Dispatcher() {
      @Override
      public EventHandler<org.apache.hadoop.yarn.event.Event> getEventHandler() {
        return handler;
      }

      @Override
      public void register(Class<? extends Enum> type, EventHandler ignored) {}
    };
  }
}
