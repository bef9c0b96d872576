package dev.allot.agent.storage;

import static java.util.Objects.requireNonNullElse;

import dev.allot.agent.supervisor.Volume;
import dev.allot.api.agent.Operation;
import dev.allot.api.agent.Operation.Outcome;
import dev.allot.api.agent.Operation.Status;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ProviderState.Disk;
import dev.allot.api.agent.ProviderState.Pool;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.Millis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes each operation from its arrival to its acknowledgement. Nothing is done or told before it
 * is in the checkpoint.
 */
final class Provider {
  /** Mesos's name for the type, so that its collectors find the metrics. */
  static final String TYPE = "org.apache.mesos.rp.local.storage";

  private static final Logger LOG = LoggerFactory.getLogger(Provider.class);
  private static final long RETRY_MILLIS = Millis.SECOND;
  private static final Set<Operation.Type> SPECULATIVE =
      EnumSet.of(
          Operation.Type.RESERVE,
          Operation.Type.UNRESERVE,
          Operation.Type.CREATE,
          Operation.Type.DESTROY);

  private final String name;
  private final Path file;
  private final long refreshMillis;
  private final Consumer<List<ToServer>> server;
  private final Backend backend;
  private final DiskQueues queues = new DiskQueues();
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final Thread keeper = Thread.ofPlatform().name("pools").daemon().unstarted(this::keep);

  private volatile Checkpoint saved;
  private volatile String complaint = "";
  private List<Backend.Space> spaces = List.of();
  private String version = UUID.randomUUID().toString();
  private boolean reconciling;
  private boolean closed;

  /** {@code backends} is given a way to add 1 to a counter. */
  Provider(
      String name,
      Path directory,
      long refreshMillis,
      Consumer<List<ToServer>> server,
      Function<Consumer<String>, Backend> backends)
      throws IOException {
    this.name = name;
    this.refreshMillis = refreshMillis;
    this.server = server;
    file = directory.resolve("checkpoint.json");
    saved = SyncedFiles.read(file, Checkpoint.class).orElse(Checkpoint.EMPTY);
    backend = backends.apply(counter -> trySave(it -> it.counted(counter)));
  }

  void start() {
    saved.pending().values().forEach(this::carryOutLater);
    keeper.start();
  }

  String name() {
    return name;
  }

  Checkpoint saved() {
    return saved;
  }

  CompletableFuture<Void> ready() {
    return ready;
  }

  /** What last kept it from recovering, or from measuring its pools. */
  String complaint() {
    return complaint;
  }

  synchronized List<Pool> pools() {
    List<Pool> pools = new ArrayList<>();
    for (Backend.Space space : spaces) {
      long reserved = saved.reserved(space.profile());
      long capacity = Math.max(space.capacity(), reserved);
      pools.add(new Pool(space.profile(), capacity, capacity - reserved, space.forms()));
    }
    return pools;
  }

  synchronized void announce() {
    List<String> operations =
        Stream.concat(saved.pending().keySet().stream(), saved.unacknowledged().keySet().stream())
            .toList();
    List<Disk> disks = List.copyOf(saved.disks().values());
    server.accept(
        List.of(
            new ToServer.Provider(
                new ProviderState(
                    TYPE, name, ready.isDone(), version, pools(), disks, operations))));
  }

  synchronized void repeatStatuses() {
    saved.unacknowledged().values().forEach(this::tell);
  }

  synchronized void apply(String quoted, Operation operation) {
    if (knows(operation.id())) {
      return;
    } else if (!ready.isDone()) {
      drop(operation.type(), operation.id(), "the provider is not ready");
    } else if (reconciling) {
      drop(operation.type(), operation.id(), "the provider is reconciling its pools");
    } else if (!quoted.equals(version)) {
      drop(operation.type(), operation.id(), "the resource version is stale");
    } else if (trySave(it -> it.begun(operation))) {
      carryOutLater(operation);
    } else {
      tell(new Status(operation.id(), Outcome.DROPPED, "the provider cannot write to its disk"));
    }
  }

  synchronized void reconcile(String operation) {
    if (!knows(operation)) {
      drop(null, operation, "the operation is unknown");
    }
  }

  synchronized void acknowledge(String operation) {
    if (saved.unacknowledged().containsKey(operation)) {
      trySave(it -> it.acknowledged(operation));
    }
  }

  /** Keeps the disks from being destroyed until {@link #release}, and opens them. */
  List<CompletableFuture<Volume>> acquire(String attempt, List<ToAgent.Mount> mounts) {
    if (!trySave(it -> it.withUser(attempt, mounts.stream().map(ToAgent.Mount::disk).toList()))) {
      return List.of(CompletableFuture.failedFuture(new IOException("cannot write " + file)));
    }
    return mounts.stream().map(mount -> queues.add(mount.disk(), () -> open(mount))).toList();
  }

  void release(Predicate<String> hasEnded) {
    saved
        .users()
        .forEach(
            (attempt, disks) -> {
              if (hasEnded.test(attempt) && trySave(it -> it.withUser(attempt, null))) {
                disks.forEach(this::releaseLater);
              }
            });
  }

  /** What is still pending stays so, and is replayed at the next start. */
  void close() throws InterruptedException {
    if (saved.pending().isEmpty()) {
      queues.linger();
    }
    synchronized (this) {
      closed = true;
    }
    keeper.interrupt();
    backend.close();
    queues.stop();
  }

  private Volume open(ToAgent.Mount mount) throws IOException {
    Disk disk = saved.disks().get(mount.disk());
    if (disk == null || !disk.persistent()) {
      throw new IOException("the provider " + name + " has no volume for " + mount.path());
    }
    return backend.open(disk, mount.path());
  }

  private void releaseLater(String id) {
    var _ =
        queues
            .add(
                id,
                () -> {
                  Disk disk = saved.disks().get(id);
                  if (disk != null && !saved.isInUse(id)) {
                    backend.release(disk);
                  }
                  return id;
                })
            .exceptionally(e -> complain("cannot release the disk " + id + ": " + e.getMessage()));
  }

  /** If it does, its status is told again. */
  private boolean knows(String operation) {
    Status status = saved.unacknowledged().get(operation);
    if (status != null) {
      tell(status);
    }
    return status != null || saved.pending().containsKey(operation);
  }

  private void drop(Operation.@Nullable Type type, String operation, String why) {
    Status status = new Status(operation, Outcome.DROPPED, why);
    trySave(it -> it.ended(type, status));
    tell(status);
  }

  private void carryOutLater(Operation operation) {
    var _ =
        queues.add(
            operation.disk(),
            () -> {
              if (operation.type() != Operation.Type.RESERVE) {
                return carryOut(operation);
              }
              // Two reservations must not both be given the last of a pool.
              synchronized (this) {
                return carryOut(operation);
              }
            });
  }

  private Status carryOut(Operation operation) throws InterruptedException {
    Disk disk;
    try {
      disk = new Conversions(backend, saved, pools()).apply(operation);
    } catch (IOException | RuntimeException e) {
      String why = requireNonNullElse(e.getMessage(), e.toString());
      return end(operation, new Status(operation.id(), Outcome.FAILED, why), it -> it);
    }
    Status finished = new Status(operation.id(), Outcome.FINISHED, "");
    return end(operation, finished, it -> it.withDisk(operation.disk(), disk));
  }

  private synchronized Status end(
      Operation operation, Status status, UnaryOperator<Checkpoint> effect)
      throws InterruptedException {
    while (!trySave(it -> effect.apply(it).ended(operation.type(), status))) {
      if (closed) {
        throw new InterruptedException();
      }
      wait(RETRY_MILLIS);
    }
    if (status.outcome() == Outcome.FAILED && SPECULATIVE.contains(operation.type())) {
      version = UUID.randomUUID().toString();
    }
    announce();
    tell(status);
    return status;
  }

  private void tell(Status status) {
    server.accept(List.of(new ToServer.OperationEnded(name, status)));
  }

  private synchronized boolean trySave(UnaryOperator<Checkpoint> change) {
    if (closed) {
      return false;
    }
    try {
      Checkpoint next = change.apply(saved);
      SyncedFiles.write(file, next);
      saved = next;
      return true;
    } catch (IOException e) {
      complain("cannot write " + file + ": " + e.getMessage());
      return false;
    }
  }

  private void keep() {
    try {
      while (!recover()) {
        Thread.sleep(RETRY_MILLIS);
      }
      while (true) {
        Thread.sleep(refreshMillis);
        reconcilePools();
      }
    } catch (InterruptedException closing) {
      // The provider is closed.
    }
  }

  private boolean recover() throws InterruptedException {
    try {
      backend.start();
      // A replayed reservation needs the pools, and the replays then change them.
      setSpaces(backend.measure(saved.disks().values()));
      boolean replays = !saved.pending().isEmpty();
      saved.disks().keySet().forEach(this::releaseLater);
      queues.open();
      queues.drained().get();
      if (replays) {
        setSpaces(backend.measure(saved.disks().values()));
      }
    } catch (IOException | ExecutionException e) {
      complain(String.valueOf(e.getMessage()));
      return false;
    }
    synchronized (this) {
      ready.complete(null);
      announce();
    }
    return true;
  }

  /** Only between operations, since a disk that is half made would be counted wrongly. */
  private void reconcilePools() {
    synchronized (this) {
      if (!saved.pending().isEmpty()) {
        return;
      }
      reconciling = true;
    }
    try {
      setSpaces(backend.measure(saved.disks().values()));
    } catch (IOException e) {
      complain("cannot measure its pools: " + e.getMessage());
    } finally {
      synchronized (this) {
        reconciling = false;
      }
    }
  }

  private synchronized void setSpaces(List<Backend.Space> measured) {
    reconciling = false;
    if (!measured.equals(spaces)) {
      spaces = measured;
      version = UUID.randomUUID().toString();
      announce();
    }
  }

  private synchronized String complain(String text) {
    if (!closed && !text.equals(complaint)) {
      complaint = text;
      LOG.warn("Storage provider {}: {}", name, text);
    }
    return text;
  }
}
