package dev.allot.api.client;

import dev.allot.api.wire.JobPreempted;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.MaintenanceRequest;
import dev.allot.api.wire.NodeRemoved;
import dev.allot.api.wire.NodeStatus;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls that take nodes out of service, and tasks off them. */
public final class Maintenance {
  private final Client client;

  public Maintenance(Client client) {
    this.client = client;
  }

  /** Waits for a server that is away. */
  public NodeStatus node(String name) {
    return client.patiently(
        () -> client.http.call("GET", pathOf(name), Map.of(), null, NodeStatus.class));
  }

  public NodeStatus cordon(String node, @Nullable String reason) {
    return post(pathOf(node) + "/cordon", reason, null, NodeStatus.class);
  }

  public NodeStatus drain(String node, @Nullable String reason, @Nullable String deadline) {
    return post(pathOf(node) + "/drain", reason, deadline, NodeStatus.class);
  }

  public NodeStatus resume(String node) {
    return post(pathOf(node) + "/resume", null, null, NodeStatus.class);
  }

  public NodeRemoved remove(String node, boolean force) {
    String path = pathOf(node) + "?force=" + force;
    return client.http.call("DELETE", path, Map.of(), null, NodeRemoved.class);
  }

  public JobPreempted preempt(String job, String reason) {
    return post("/jobs/" + Query.encode(job) + "/preempt", reason, null, JobPreempted.class);
  }

  private <T> T post(
      String path, @Nullable String reason, @Nullable String deadline, Class<T> type) {
    byte[] body = Json.bytes(new MaintenanceRequest(reason, deadline));
    return client.http.call("POST", path, Map.of(), body, type);
  }

  private static String pathOf(String node) {
    return "/nodes/" + Query.encode(node);
  }
}
