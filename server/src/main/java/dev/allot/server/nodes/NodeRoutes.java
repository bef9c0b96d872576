package dev.allot.server.nodes;

import dev.allot.api.format.Document;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import dev.allot.api.wire.JobPreempted;
import dev.allot.api.wire.MaintenanceRequest;
import dev.allot.api.wire.NodeList;
import dev.allot.api.wire.NodeRemoved;
import dev.allot.api.wire.NodeStatus;
import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.quota.QueueAccess;
import dev.allot.core.storage.Volume;
import dev.allot.core.text.Suggestions;
import dev.allot.core.text.Words;
import dev.allot.core.view.JobView;
import dev.allot.core.view.NodeView;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Lists the nodes, takes them out of service and back, and preempts jobs for operators. */
public final class NodeRoutes {
  private static final String NODES = Routes.API + "/nodes";
  private static final String NODE = NODES + "/{name}";
  private static final int MAX_BODY_BYTES = 16 << 10;
  private static final long DEFAULT_DEADLINE = Millis.HOUR;

  private final Loop loop;
  private final Agents agents;

  public NodeRoutes(Loop loop, Agents agents) {
    this.loop = loop;
    this.agents = agents;
  }

  public void addTo(Routes routes) {
    routes.get(Audience.USERS, NODES, this::list, "by_queue");
    routes.get(Audience.USERS, NODE, this::show);
    routes.add(Audience.ADMINS, HandlerType.POST, NODE + "/cordon", this::cordon);
    routes.add(Audience.ADMINS, HandlerType.POST, NODE + "/drain", this::drain);
    routes.add(Audience.ADMINS, HandlerType.POST, NODE + "/resume", this::resume);
    routes.add(Audience.ADMINS, HandlerType.DELETE, NODE, this::remove, "force");
    routes.add(Audience.USERS, HandlerType.POST, Routes.API + "/jobs/{id}/preempt", this::preempt);
  }

  private void list(Call call) {
    boolean byQueue = call.flag("by_queue", true);
    List<Supplier<NodeStatus>> nodes =
        loop.read(
            batch ->
                (byQueue ? batch.scheduler().nodes() : batch.scheduler().nodeTotals())
                    .stream().map(it -> look(batch, it)).toList());
    call.reply(
        new NodeList(
            nodes.stream()
                .map(Supplier::get)
                .sorted(Comparator.comparing(NodeStatus::name))
                .toList()));
  }

  private void show(Call call) {
    call.reply(loop.<NodeStatus>read(batch -> status(batch, named(batch, call))));
  }

  private void cordon(Call call) throws IOException {
    Optional<String> reason = body(call, "reason").get("reason").map(MaintenanceRequest::reason);
    change(
        call,
        (batch, node) ->
            batch
                .scheduler()
                .cordon(batch.now(), node.spec().name(), reasonOf(reason, node, call)));
  }

  private void drain(Call call) throws IOException {
    Mapping body = body(call, "reason", "deadline");
    Optional<String> reason = body.get("reason").map(MaintenanceRequest::reason);
    Optional<Long> within = body.get("deadline").map(Value::durationOrNever);
    change(
        call,
        (batch, node) -> {
          // Asking again, if only to wait, must not move a deadline.
          long deadline =
              within
                  .map(millis -> Millis.after(batch.now(), millis))
                  .or(() -> Optional.ofNullable(node.condition().drainBy()))
                  .orElse(batch.now() + DEFAULT_DEADLINE);
          batch
              .scheduler()
              .drain(batch.now(), node.spec().name(), reasonOf(reason, node, call), deadline);
        });
  }

  private void resume(Call call) throws IOException {
    body(call);
    change(call, (batch, node) -> batch.scheduler().resume(batch.now(), node.spec().name()));
  }

  private void remove(Call call) {
    boolean force = call.flag("force", false);
    call.reply(this.<NodeRemoved>write(call, batch -> remove(batch, named(batch, call), force)));
  }

  private NodeRemoved remove(Batch batch, NodeView node, boolean force) {
    String name = node.spec().name();
    List<String> volumes =
        batch.scheduler().volumes().stream()
            .filter(volume -> name.equals(volume.node()))
            .map(Volume::name)
            .toList();
    if (!volumes.isEmpty() && !force) {
      throw new Refusal(
          Refusal.Kind.NEEDS_FORCE,
          List.of(),
          ("node '%s' has %s, such as '%s'. If it is removed they stay on record, and jobs that"
                  + " name them wait until it is back")
              .formatted(name, Words.count(volumes.size(), "volume"), volumes.getFirst()));
    }
    agents.fleet().remove(new StoredTurn(batch), name);
    return new NodeRemoved(name, node.attempts(), volumes);
  }

  private void preempt(Call call) throws IOException {
    String reason = MaintenanceRequest.reason(body(call, "reason").require("reason"));
    long id = call.id();
    int tasks =
        write(
            call,
            batch -> {
              JobView job = batch.scheduler().job(id).orElseThrow(() -> noUnfinishedJob(call));
              call.caller().require(QueueAccess.Right.ADMINISTER, job.spec().queue());
              return batch.scheduler().preempt(batch.now(), id, reason);
            });
    call.reply(new JobPreempted(Long.toString(id), tasks));
  }

  private void change(Call call, BiConsumer<Batch, NodeView> command) {
    call.reply(
        this.<NodeStatus>write(
            call,
            batch -> {
              command.accept(batch, named(batch, call));
              return status(batch, named(batch, call));
            }));
  }

  private <T> T write(Call call, Function<Batch, T> command) {
    try {
      return call.write(loop, command);
    } catch (Refusal refusal) {
      throw ApiError.of(refusal, Mapping.empty());
    }
  }

  private NodeStatus status(Batch batch, NodeView node) {
    return look(batch, node).get();
  }

  /** Leaves the summing to whoever asks, who need not hold up the loop. */
  private Supplier<NodeStatus> look(Batch batch, NodeView node) {
    String note = agents.fleet().describe(node, batch.now()).orElse(null);
    return () -> NodeStatus.of(node, agents.isolation(node.spec().name()), note);
  }

  /** A reason that was given before stays unless there is a new one. */
  private static String reasonOf(Optional<String> given, NodeView node, Call call) {
    return given
        .or(() -> Optional.ofNullable(node.condition().cordon()))
        .orElse("by order of " + call.caller().name());
  }

  private static Mapping body(Call call, String... keys) throws IOException {
    byte[] bytes = call.body(MAX_BODY_BYTES);
    return bytes.length == 0
        ? Mapping.empty()
        : Document.read(bytes, MAX_BODY_BYTES).allowOnly(List.of(keys));
  }

  private static NodeView named(Batch batch, Call call) {
    String name = call.pathPart("name");
    return batch.scheduler().node(name).orElseThrow(() -> noSuchNode(batch, name));
  }

  private static ApiError noSuchNode(Batch batch, String name) {
    List<String> names =
        batch.scheduler().nodeTotals().stream().map(it -> it.spec().name()).toList();
    return new ApiError(
        HttpStatus.NOT_FOUND,
        "there is no node " + Texts.quote(name) + Suggestions.ifNear(name, names));
  }

  private static ApiError noUnfinishedJob(Call call) {
    return new ApiError(
        HttpStatus.NOT_FOUND, "there is no unfinished job " + Texts.quote(call.pathPart("id")));
  }
}
