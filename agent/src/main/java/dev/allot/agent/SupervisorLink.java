package dev.allot.agent;

import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.Report;
import dev.allot.agent.supervisor.Request;
import dev.allot.agent.supervisor.Wire;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's connection to its supervisor, which admits only one. */
final class SupervisorLink implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SupervisorLink.class);
  private static final int MOST_TRIES = 50;
  private static final int LONGEST_SOCKET_PATH = 100;
  private static final Duration FAREWELL = Duration.ofSeconds(5);

  private final SocketChannel channel;
  private final Wire wire = new Wire();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(16 << 10);
  private final Queue<Consumer<Report.Snapshot>> describing = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Void> broken = new CompletableFuture<>();
  private final Thread reader =
      Thread.ofPlatform().name("supervisor").daemon().unstarted(this::read);
  private volatile Consumer<List<Report>> listener = _ -> {};

  private SupervisorLink(SocketChannel channel) {
    this.channel = channel;
  }

  /** Connects to the directory's supervisor, which is started if there is none. */
  static SupervisorLink open(DataDirectory data, SupervisorProcess process) throws IOException {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      SupervisorLink link = null;
      Report.Greeting greeting;
      try {
        link = new SupervisorLink(connect(data));
        greeting = (Report.Greeting) link.receive().getFirst();
      } catch (IOException noneOrExiting) {
        if (link != null) {
          link.channel.close();
        }
        process.start();
        continue;
      }
      if (greeting.hasAnotherAgent() || greeting.version() != Wire.VERSION) {
        link.channel.close();
        throw new IOException(
            greeting.hasAnotherAgent()
                ? "another agent is using " + data.root()
                : "another version of Allot still runs tasks in %s; let them finish first"
                    .formatted(data.root()));
      }
      link.reader.start();
      return link;
    }
    throw new IOException("a supervisor holds " + data.root() + " but cannot be reached");
  }

  /** Completes when the supervisor is gone or this link is closed. */
  CompletableFuture<Void> broken() {
    return broken;
  }

  /** Sets who is given reports, on the link's own thread. */
  void listen(Consumer<List<Report>> newListener) {
    listener = newListener;
  }

  /** Hands over a snapshot, after every report that was made before it. */
  synchronized void describe(Consumer<Report.Snapshot> onSnapshot) {
    describing.add(onSnapshot);
    send(List.of(new Request.Describe()));
  }

  /** A failure shows as {@link #broken}. */
  synchronized void send(List<Request> requests) {
    ByteBuffer[] frames = requests.stream().map(Wire::encode).toArray(ByteBuffer[]::new);
    try {
      while (frames.length > 0 && frames[frames.length - 1].hasRemaining()) {
        channel.write(frames);
      }
    } catch (IOException e) {
      broken.complete(null);
    }
  }

  /** Waits for the supervisor to hang up too, which one with no tasks does by exiting. */
  @Override
  public void close() {
    try (channel) {
      channel.shutdownOutput();
      reader.join(FAREWELL);
    } catch (IOException alreadyClosed) {
      // There is nothing left to wait for.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void read() {
    try {
      while (true) {
        List<Report> reports = receive();
        int from = 0;
        for (int i = 0; i < reports.size(); i++) {
          if (reports.get(i) instanceof Report.Snapshot snapshot) {
            listener.accept(reports.subList(from, i));
            describing.remove().accept(snapshot);
            from = i + 1;
          } else if (reports.get(i) instanceof Report.Warning warning) {
            LOG.warn("{}", warning.text());
          }
        }
        listener.accept(reports.subList(from, reports.size()));
      }
    } catch (IOException hungUp) {
      // Told below.
    } finally {
      broken.complete(null);
    }
  }

  private List<Report> receive() throws IOException {
    List<Report> reports = List.of();
    while (reports.isEmpty()) {
      if (channel.read(buffer.clear()) < 0) {
        throw new EOFException();
      }
      reports = wire.reports(buffer.flip());
    }
    return reports;
  }

  private static SocketChannel connect(DataDirectory data) throws IOException {
    Path socket = data.root().resolve(DataDirectory.SOCKET);
    if (socket.toString().getBytes(StandardCharsets.UTF_8).length <= LONGEST_SOCKET_PATH) {
      return SocketChannel.open(UnixDomainSocketAddress.of(socket));
    }
    Path shortcuts = Files.createTempDirectory(Path.of("/tmp"), "allot");
    Path shortcut = shortcuts.resolve("socket");
    try {
      Files.createSymbolicLink(shortcut, socket);
      return SocketChannel.open(UnixDomainSocketAddress.of(shortcut));
    } finally {
      Files.deleteIfExists(shortcut);
      Files.delete(shortcuts);
    }
  }
}
