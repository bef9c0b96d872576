package dev.allot.agent.storage.csi;

import static dev.allot.agent.storage.csi.Message.EMPTY;

import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The calls of CSI v1, with the specification's field numbers. A step that the plugin has no
 * capability for is skipped.
 */
final class Plugin {
  // Capabilities of the plugin, of its controller and of its node.
  private static final long CONTROLLER_SERVICE = 1;
  private static final long ACCESSIBILITY_CONSTRAINTS = 2;
  private static final long CREATE_DELETE_VOLUME = 1;
  private static final long PUBLISH_UNPUBLISH_VOLUME = 2;
  private static final long LIST_VOLUMES = 3;
  private static final long GET_CAPACITY = 4;
  private static final long STAGE_UNSTAGE_VOLUME = 1;

  private static final long SINGLE_NODE_WRITER = 1;
  private static final int PAGE = 100;

  private final Connection connection;
  private final Map<String, String> secrets;
  private final String name;
  private final Set<Long> services;
  private final Set<Long> controller;
  private final Set<Long> node;
  private final String nodeId;
  private final Optional<Message> topology;

  /** Waits for the plugin to answer, and asks what it can do. */
  Plugin(Connection connection, Map<String, String> secrets) throws IOException {
    this.connection = connection;
    this.secrets = secrets;
    Message probe = connection.call("Identity/Probe", EMPTY);
    if (probe.has(1) && probe.message(1).number(1) == 0) {
      throw new IOException("the plugin says that it is not ready yet");
    }
    name = connection.call("Identity/GetPluginInfo", EMPTY).text(1);
    services = capabilities(connection, "Identity/GetPluginCapabilities");
    controller =
        services.contains(CONTROLLER_SERVICE)
            ? capabilities(connection, "Controller/ControllerGetCapabilities")
            : Set.of();
    node = capabilities(connection, "Node/NodeGetCapabilities");
    boolean constrained = services.contains(ACCESSIBILITY_CONSTRAINTS);
    Message info =
        constrained || controller.contains(PUBLISH_UNPUBLISH_VOLUME)
            ? connection.call("Node/NodeGetInfo", EMPTY)
            : EMPTY;
    nodeId = info.text(1);
    topology = constrained && info.has(3) ? Optional.of(info.message(3)) : Optional.empty();
  }

  String name() {
    return name;
  }

  boolean hasController() {
    return services.contains(CONTROLLER_SERVICE);
  }

  boolean createsVolumes() {
    return controller.contains(CREATE_DELETE_VOLUME);
  }

  /** In bytes, if the plugin can tell. */
  OptionalLong available(CsiVolume.Access access, Map<String, String> parameters)
      throws IOException {
    if (!controller.contains(GET_CAPACITY)) {
      return OptionalLong.empty();
    }
    Message request = EMPTY.with(1, capability(access)).with(2, parameters);
    request = topology.isPresent() ? request.with(3, topology.get()) : request;
    return OptionalLong.of(connection.call("Controller/GetCapacity", request).number(1));
  }

  /** The ids of all volumes, if the plugin can tell. */
  Optional<Set<String>> list() throws IOException {
    if (!controller.contains(LIST_VOLUMES)) {
      return Optional.empty();
    }
    Set<String> ids = new HashSet<>();
    Set<String> tokens = new HashSet<>();
    String token = "";
    do {
      Message request = EMPTY.with(1, PAGE).with(2, token);
      // ABORTED here means that the token is no longer valid, so repeating it cannot help.
      Message page = connection.call("Controller/ListVolumes", request, Status.Code.ABORTED);
      for (Message entry : page.messages(1)) {
        ids.add(entry.message(1).text(2));
      }
      token = page.text(2);
    } while (!token.isEmpty() && tokens.add(token));
    return Optional.of(ids);
  }

  /** The same name gives the same volume. */
  CsiVolume create(
      String volumeName, long bytes, CsiVolume.Access access, Map<String, String> parameters)
      throws IOException {
    Message request =
        EMPTY
            .with(1, volumeName)
            .with(2, EMPTY.with(1, bytes))
            .with(3, capability(access))
            .with(4, parameters)
            .with(5, secrets);
    if (topology.isPresent()) {
      request = request.with(7, EMPTY.with(1, topology.get()).with(2, topology.get()));
    }
    Message volume = connection.call("Controller/CreateVolume", request).message(1);
    return new CsiVolume(volume.text(2), volume.map(3), access);
  }

  void delete(CsiVolume volume) throws IOException {
    undo("Controller/DeleteVolume", about(volume).with(2, secrets));
  }

  /** Attaches, stages and publishes. */
  void publish(CsiVolume volume, Path staging, Path target) throws IOException {
    Message capability = capability(volume.access());
    Map<String, String> attachment = Map.of();
    if (controller.contains(PUBLISH_UNPUBLISH_VOLUME)) {
      Message request =
          about(volume)
              .with(2, nodeId)
              .with(3, capability)
              .with(5, secrets)
              .with(6, volume.context());
      attachment = connection.call("Controller/ControllerPublishVolume", request).map(1);
    }
    Message common = about(volume).with(2, attachment);
    if (node.contains(STAGE_UNSTAGE_VOLUME)) {
      common = common.with(3, staging.toString());
      connection.call(
          "Node/NodeStageVolume",
          common.with(4, capability).with(5, secrets).with(6, volume.context()));
    }
    connection.call(
        "Node/NodePublishVolume",
        common
            .with(4, target.toString())
            .with(5, capability)
            .with(7, secrets)
            .with(8, volume.context()));
  }

  /** Undoes as much of {@link #publish} as was done. */
  void unpublish(CsiVolume volume, Path staging, Path target) throws IOException {
    undo("Node/NodeUnpublishVolume", about(volume).with(2, target.toString()));
    if (node.contains(STAGE_UNSTAGE_VOLUME)) {
      undo("Node/NodeUnstageVolume", about(volume).with(2, staging.toString()));
    }
    if (controller.contains(PUBLISH_UNPUBLISH_VOLUME)) {
      undo("Controller/ControllerUnpublishVolume", about(volume).with(2, nodeId).with(3, secrets));
    }
  }

  private void undo(String method, Message request) throws IOException {
    try {
      connection.call(method, request);
    } catch (Connection.Refusal e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
  }

  private static Message about(CsiVolume volume) {
    return EMPTY.with(1, volume.id());
  }

  private static Message capability(CsiVolume.Access access) {
    Message mount = EMPTY.with(1, access.fsType());
    for (String flag : access.mountFlags()) {
      mount = mount.with(2, flag);
    }
    return (access.block() ? EMPTY.with(1, EMPTY) : EMPTY.with(2, mount))
        .with(3, EMPTY.with(1, SINGLE_NODE_WRITER));
  }

  /** All three lists have the same shape. */
  private static Set<Long> capabilities(Connection connection, String method) throws IOException {
    Set<Long> types = new HashSet<>();
    for (Message capability : connection.call(method, EMPTY).messages(1)) {
      types.add(capability.message(1).number(1));
    }
    return types;
  }
}
