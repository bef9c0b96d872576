package dev.allot.server.storage;

import dev.allot.api.format.Document;
import dev.allot.api.format.Mapping;
import dev.allot.api.format.Texts;
import dev.allot.api.format.VolumeFile;
import dev.allot.api.wire.PoolList;
import dev.allot.api.wire.StorageOperation;
import dev.allot.api.wire.VolumePage;
import dev.allot.api.wire.VolumeStatus;
import dev.allot.core.Refusal;
import dev.allot.core.quota.QueueAccess;
import dev.allot.server.access.Caller;
import dev.allot.server.access.VolumeRights;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Page;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Creates, lists and destroys volumes, and lists pools and operations. */
public final class StorageRoutes {
  private static final String VOLUMES = Routes.API + "/volumes";
  private static final String VOLUME = VOLUMES + "/{name}";

  /** Together, how long a request waits for providers that are starting before it is refused. */
  private static final Duration START_PAUSE = Duration.ofMillis(50);

  private static final int START_PAUSES = 100;

  private record Listed(long id, String name) {}

  private final Loop loop;
  private final Store store;
  private final Storage storage;

  public StorageRoutes(Loop loop, Store store, Storage storage) {
    this.loop = loop;
    this.store = store;
    this.storage = storage;
  }

  public void addTo(Routes routes) {
    routes.add(Audience.USERS, HandlerType.POST, VOLUMES, this::create);
    routes.get(Audience.USERS, VOLUMES, this::list, "queue", "node", "limit", "cursor");
    routes.get(Audience.USERS, VOLUME, this::show);
    routes.add(Audience.USERS, HandlerType.DELETE, VOLUME, this::destroy, "force");
    routes.get(Audience.USERS, Routes.API + "/pools", this::listPools);
    routes.get(
        Audience.USERS,
        Routes.API + "/operations",
        this::listOperations,
        "volume",
        "node",
        "state",
        "limit",
        "cursor");
  }

  private void create(Call call) throws IOException, InterruptedException {
    Mapping document = Document.read(call.body(VolumeFile.MAX_BYTES), VolumeFile.MAX_BYTES);
    VolumeFile wanted = VolumeFile.read(document);
    call.caller().require(QueueAccess.Right.SUBMIT, wanted.queue());
    for (int i = 0; i < START_PAUSES && read(requests -> requests.isEarlyFor(wanted)); i++) {
      Thread.sleep(START_PAUSE);
    }
    VolumeStatus volume = write(call, document, batch -> create(batch, call.caller(), wanted));
    call.replyHeader("Location", VOLUMES + "/" + volume.name());
    call.reply(HttpStatus.CREATED, volume);
  }

  private VolumeStatus create(Batch batch, Caller caller, VolumeFile wanted) {
    VolumeRights rights = new VolumeRights(batch, caller);
    rights.require(wanted.name(), "name", "use the name of");
    boolean isNew = batch.scheduler().volume(wanted.name()).isEmpty();
    VolumeStatus volume = new Requests(batch, storage).create(wanted);
    if (isNew) {
      rights.recordAsMaker(wanted.name());
    }
    return volume;
  }

  private void show(Call call) {
    String name = call.pathPart("name");
    call.reply(require(name, read(requests -> requests.status(name))));
  }

  private void destroy(Call call) {
    String name = call.pathPart("name");
    boolean force = call.flag("force", false);
    Optional<VolumeStatus> volume =
        write(
            call,
            Mapping.empty(),
            batch -> {
              new VolumeRights(batch, call.caller()).require(name, "name", "destroy");
              return new Requests(batch, storage).destroy(name, force);
            });
    call.reply(require(name, volume));
  }

  private void list(Call call) {
    Page<Listed> page =
        Page.of(
            new Select("id, name FROM volumes")
                .whereUnder(call.text("queue"), "queue")
                .whereGiven("node = ?", call.text("node"))
                .whereGiven("id < ?", call.number("cursor"))
                .orderBy("id DESC")
                .limit(call.limit() + 1L)
                .list(store, row -> new Listed(row.number("id"), row.text("name"))),
            call.limit());
    List<VolumeStatus> volumes =
        read(
            requests ->
                page.items().stream()
                    .flatMap(row -> requests.status(row.name()).stream())
                    .toList());
    call.reply(new VolumePage(volumes, page.next(last -> Long.toString(last.id()))));
  }

  private void listPools(Call call) {
    call.reply(
        new PoolList(loop.read(_ -> storage.pools().on(storage.providers().nodes()).toList())));
  }

  private void listOperations(Call call) {
    OperationLog.Filter filter =
        new OperationLog.Filter(
            call.text("volume"),
            call.text("node"),
            call.choices("state", StorageOperation.State.class),
            call.number("cursor"));
    call.reply(OperationLog.list(store, filter, call.limit()));
  }

  private <T> T read(Function<Requests, T> look) {
    return loop.read(batch -> look.apply(new Requests(batch, storage)));
  }

  private <T> T write(Call call, Mapping document, Function<Batch, T> command) {
    try {
      return call.write(loop, command);
    } catch (Refusal refusal) {
      throw ApiError.of(refusal, document);
    }
  }

  private static VolumeStatus require(String name, Optional<VolumeStatus> volume) {
    return volume.orElseThrow(
        () -> new ApiError(HttpStatus.NOT_FOUND, "there is no volume " + Texts.quote(name)));
  }
}
