package dev.allot.agent.storage.csi;

import static dev.allot.agent.storage.csi.Message.EMPTY;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.allot.agent.linux.PrivateMount;
import dev.allot.agent.storage.SyncedFiles;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A strict CSI plugin whose volumes are directories and files, which it mounts where it may. Tests
 * steer it through files in the directory that is its argument:
 *
 * <ul>
 *   <li>{@code hold-METHOD}: the next such call has its effect, writes the plugin's pid to {@code
 *       held}, and is answered only when a file {@code go} appears;
 *   <li>{@code fail-METHOD}: the next such call fails with the code that the file holds;
 *   <li>{@code minimal}: it can only create, delete and publish.
 * </ul>
 *
 * It lists its calls in {@code calls}, and keeps {@code volumes}, {@code attached} and {@code
 * staged} with an entry for each volume.
 */
public final class TestPlugin {
  public static final long CAPACITY = 1L << 30;

  private interface Handler {
    Message answer(Message request) throws Exception;
  }

  private final Path root;
  private final boolean minimal;
  private final Map<String, ServerServiceDefinition.Builder> services = new HashMap<>();

  private TestPlugin(Path root) throws IOException {
    this.root = root;
    minimal = Files.exists(root.resolve("minimal"));
    for (String folder : List.of("volumes", "attached", "staged")) {
      Files.createDirectories(root.resolve(folder));
    }
    on("Identity/Probe", _ -> EMPTY);
    on("Identity/GetPluginInfo", _ -> EMPTY.with(1, "test.allot.dev").with(2, "1"));
    on("Identity/GetPluginCapabilities", _ -> capabilities(1));
    on(
        "Controller/ControllerGetCapabilities",
        _ -> minimal ? capabilities(1) : capabilities(1, 2, 3, 4));
    on("Node/NodeGetCapabilities", _ -> minimal ? EMPTY : capabilities(1));
    on("Controller/CreateVolume", this::create);
    on("Controller/DeleteVolume", this::delete);
    on("Node/NodePublishVolume", this::publish);
    on("Node/NodeUnpublishVolume", TestPlugin::unpublish);
    if (!minimal) {
      on("Node/NodeGetInfo", _ -> EMPTY.with(1, "here"));
      on("Controller/GetCapacity", _ -> EMPTY.with(1, available()));
      on("Controller/ListVolumes", this::list);
      on("Controller/ControllerPublishVolume", this::attach);
      on("Controller/ControllerUnpublishVolume", this::detach);
      on("Node/NodeStageVolume", this::stage);
      on("Node/NodeUnstageVolume", request -> unmark("staged", request));
    }
  }

  /** The command that runs it from this class path. */
  public static List<String> command(Path root) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        System.getProperty("java.class.path"),
        TestPlugin.class.getName(),
        root.toString());
  }

  public static void main(String[] arguments) throws Exception {
    String socket = System.getenv("CSI_ENDPOINT").substring("unix://".length());
    var threads = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(new DomainSocketAddress(socket))
            .channelType(EpollServerDomainSocketChannel.class)
            .bossEventLoopGroup(threads)
            .workerEventLoopGroup(threads);
    new TestPlugin(Path.of(arguments[0]))
        .services
        .values()
        .forEach(it -> server.addService(it.build()));
    server.build().start().awaitTermination();
  }

  private void on(String method, Handler handler) {
    List<String> parts = List.of(method.split("/", -1));
    services
        .computeIfAbsent("csi.v1." + parts.getFirst(), ServerServiceDefinition::builder)
        .addMethod(
            Message.method(method),
            ServerCalls.asyncUnaryCall(
                (request, reply) -> {
                  try {
                    reply.onNext(steered(parts.getLast(), handler, request));
                    reply.onCompleted();
                  } catch (StatusRuntimeException e) {
                    reply.onError(e);
                  } catch (Exception e) {
                    reply.onError(Status.INTERNAL.withDescription(e.toString()).asException());
                  }
                }));
  }

  private Message steered(String method, Handler handler, Message request) throws Exception {
    Message answer;
    synchronized (this) {
      Files.writeString(root.resolve("calls"), method + "\n", CREATE, APPEND);
      Path failure = root.resolve("fail-" + method);
      if (Files.exists(failure)) {
        Status.Code code = Status.Code.valueOf(Files.readString(failure).strip());
        Files.delete(failure);
        throw code.toStatus().withDescription("as asked").asRuntimeException();
      }
      answer = handler.answer(request);
    }
    if (Files.deleteIfExists(root.resolve("hold-" + method))) {
      Path next = Files.writeString(root.resolve("held.new"), "" + ProcessHandle.current().pid());
      Files.move(next, root.resolve("held"), StandardCopyOption.ATOMIC_MOVE);
      while (!Files.deleteIfExists(root.resolve("go"))) {
        Thread.sleep(5);
      }
    }
    return answer;
  }

  private Message create(Message request) throws IOException {
    String id = "id-" + request.text(1);
    Path volume = Files.createDirectories(root.resolve("volumes").resolve(id));
    long bytes = request.message(2).number(1);
    Files.writeString(volume.resolve("size"), "" + bytes);
    Files.writeString(volume.resolve("parameters"), request.map(4) + " " + request.map(5));
    if (request.message(3).has(1)) {
      try (var file = new RandomAccessFile(volume.resolve("content").toFile(), "rw")) {
        file.setLength(bytes);
      }
    } else {
      Files.createDirectories(volume.resolve("content"));
    }
    return EMPTY.with(1, EMPTY.with(1, bytes).with(2, id).with(3, Map.of("made", "here")));
  }

  private Message delete(Message request) throws IOException {
    require(!is("attached", request), "it is attached");
    SyncedFiles.removeTree(entry("volumes", request));
    return EMPTY;
  }

  private Message attach(Message request) throws IOException {
    if (!is("volumes", request)) {
      throw Status.NOT_FOUND.asRuntimeException();
    }
    require(request.text(2).equals("here"), "that is another node");
    Files.writeString(entry("attached", request), "");
    return EMPTY.with(1, Map.of("slot", "7"));
  }

  private Message detach(Message request) throws IOException {
    require(!is("staged", request), "it is staged");
    return unmark("attached", request);
  }

  private Message stage(Message request) throws IOException {
    require(is("attached", request) && request.map(2).containsKey("slot"), "it is not attached");
    require(Files.isDirectory(Path.of(request.text(3))), "there is no staging directory");
    Files.writeString(entry("staged", request), "");
    return EMPTY;
  }

  private Message publish(Message request) throws Exception {
    require(minimal ? !request.has(3) : is("staged", request), "it is not staged as it must be");
    require(request.map(8).containsKey("made"), "its context is missing");
    Path content = entry("volumes", request).resolve("content");
    Path target = Path.of(request.text(4));
    if (Files.exists(target) && Files.isSameFile(target, content)) {
      return EMPTY;
    } else if (!PrivateMount.arePossible()) {
      Files.createSymbolicLink(target, content);
      return EMPTY;
    } else if (Files.isDirectory(content)) {
      Files.createDirectories(target);
    } else {
      Files.writeString(target, "");
    }
    require(succeeds("mount", "--bind", content.toString(), target.toString()), "mount failed");
    return EMPTY;
  }

  private static Message unpublish(Message request) throws Exception {
    Path target = Path.of(request.text(2));
    if (Files.exists(target) && !Files.isSymbolicLink(target)) {
      succeeds("umount", target.toString());
    }
    Files.deleteIfExists(target);
    return EMPTY;
  }

  /** One volume to a page. */
  private Message list(Message request) {
    List<String> ids = ids();
    int at = request.text(2).isEmpty() ? 0 : Integer.parseInt(request.text(2));
    return at >= ids.size()
        ? EMPTY
        : EMPTY
            .with(1, EMPTY.with(1, EMPTY.with(2, ids.get(at))))
            .with(2, at + 1 < ids.size() ? "" + (at + 1) : "");
  }

  private long available() throws IOException {
    long left = CAPACITY;
    for (String id : ids()) {
      left -= Long.parseLong(Files.readString(root.resolve("volumes/" + id + "/size")));
    }
    return left;
  }

  private List<String> ids() {
    return Arrays.stream(root.resolve("volumes").toFile().list()).sorted().toList();
  }

  private Message unmark(String folder, Message request) throws IOException {
    Files.deleteIfExists(entry(folder, request));
    return EMPTY;
  }

  private boolean is(String folder, Message request) {
    return Files.exists(entry(folder, request));
  }

  private Path entry(String folder, Message request) {
    return root.resolve(folder).resolve(request.text(1));
  }

  private static boolean succeeds(String... command) throws Exception {
    return new ProcessBuilder(command).inheritIO().start().waitFor() == 0;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw Status.FAILED_PRECONDITION.withDescription(otherwise).asRuntimeException();
    }
  }

  private static Message capabilities(long... types) {
    Message all = EMPTY;
    for (long type : types) {
      all = all.with(1, EMPTY.with(1, EMPTY.with(1, type)));
    }
    return all;
  }
}
