package dev.allot.cli.storage;

import dev.allot.api.client.ApiException;
import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.client.UnreachableException;
import dev.allot.api.format.Value;
import dev.allot.api.format.VolumeFile;
import dev.allot.api.wire.VolumeStatus;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.Millis;
import dev.allot.core.storage.Volume;
import java.net.HttpURLConnection;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** Waits while the server makes or destroys a volume, also through a restart of the server. */
final class Completion {
  private static final long SHORTEST_PAUSE_MILLIS = 5;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Give up waiting after this long; the server goes on.")
  private String timeout = "never";

  private long patience;

  /** Checks the option, so call it before anything is changed. */
  void begin() {
    patience = Value.of("--timeout", timeout).durationOrNever();
  }

  VolumeStatus create(Client client, VolumeFile wanted) {
    VolumeStatus accepted =
        persist(
            client,
            () -> client.createVolume(wanted),
            () ->
                find(client, wanted.name())
                    .filter(found -> found.queue().equals(wanted.queue()))
                    .filter(found -> found.size() == wanted.bytes())
                    .filter(found -> found.block() == wanted.block())
                    .orElseGet(() -> client.createVolume(wanted)));
    return awaitChange(client, accepted, Volume.State.CREATING)
        .filter(volume -> volume.state() == Volume.State.READY)
        .orElseThrow(
            () ->
                Failure.failed(
                    "volume " + accepted.name() + " was not made: " + cause(client, accepted)));
  }

  void destroy(Client client, String name, boolean force) {
    persist(
            client,
            () -> Optional.of(client.destroyVolume(name, force)),
            () -> find(client, name).map(_ -> client.destroyVolume(name, force)))
        .ifPresent(accepted -> awaitChange(client, accepted, Volume.State.DESTROYING));
  }

  /** Makes a request, and finds out what became of it if the answer is lost. */
  private static <T> T persist(Client client, Supplier<T> request, Supplier<T> inDoubt) {
    try {
      return request.get();
    } catch (UnreachableException e) {
      if (!e.maybeDelivered()) {
        throw e;
      }
      return client.patiently(inDoubt);
    }
  }

  /** The volume once it has left a state, or nothing if it is gone. */
  private Optional<VolumeStatus> awaitChange(Client client, VolumeStatus first, Volume.State from) {
    long start = System.nanoTime();
    String said = null;
    while (true) {
      Optional<VolumeStatus> found =
          client
              .patiently(() -> find(client, first.name()))
              // A later volume of the same name is not this one.
              .filter(volume -> volume.createdAt().equals(first.createdAt()));
      if (found.isEmpty() || found.get().state() != from) {
        return found;
      }
      String note = found.get().note();
      if (found.get().stalled()) {
        throw Failure.failed(
            "the server keeps trying, but volume " + first.name() + " is held up. " + note);
      } else if (note != null && !note.equals(said)) {
        Terminal.note(note);
        said = note;
      }
      long waited = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      if (waited >= patience) {
        throw Failure.failed("still not done after " + Millis.format(patience));
      }
      LockSupport.parkNanos(
          TimeUnit.MILLISECONDS.toNanos(
              Math.clamp(waited / 10, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS)));
    }
  }

  private static Optional<VolumeStatus> find(Client client, String name) {
    try {
      return Optional.of(client.volume(name));
    } catch (ApiException e) {
      if (e.problem().status() == HttpURLConnection.HTTP_NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static String cause(Client client, VolumeStatus volume) {
    Query failures = Query.NONE.with("volume", volume.name()).with("state", "failed");
    return client.patiently(() -> client.operations(failures)).operations().stream()
        .filter(operation -> !operation.startedAt().isBefore(volume.createdAt()))
        .findFirst()
        .map(
            operation ->
                "%s failed on %s: %s"
                    .formatted(
                        Words.of(operation.type()),
                        operation.node(),
                        Objects.toString(operation.message(), "no reason was given")))
        .orElse("somebody destroyed it meanwhile");
  }
}
