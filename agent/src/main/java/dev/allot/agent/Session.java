package dev.allot.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.agent.linux.Account;
import dev.allot.agent.storage.Storage;
import dev.allot.agent.supervisor.ContainerPlan;
import dev.allot.agent.supervisor.DataDirectory;
import dev.allot.agent.supervisor.Membership;
import dev.allot.agent.supervisor.Report;
import dev.allot.agent.supervisor.Request;
import dev.allot.agent.supervisor.Terms;
import dev.allot.agent.supervisor.Volume;
import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.isolation.Isolation;
import dev.allot.core.job.AttemptId;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Translates between one connection to a server and the supervisor, until either breaks. */
final class Session {
  /** The server, or the agent, does not accept the other. Trying again at once will not help. */
  static final class Refused extends IOException {
    Refused(String reason) {
      super(reason);
    }
  }

  /** An operator has taken the node out of the cluster. */
  static final class Removed extends IOException {
    Removed() {
      super("the node was removed from the cluster; restart its agent to join again");
    }
  }

  private static final long WELCOME_MILLIS = 30_000;

  private final AgentConfig config;
  private final DataDirectory data;
  private final SupervisorLink supervisor;
  private final Storage storage;
  private final Health health;
  private final Runnable onJoined;
  private final LogReader logs;
  private final TaskTerms terms;
  private final ServerLink server = new ServerLink(this::fromServer, this::end);
  private final CompletableFuture<Throwable> ended = new CompletableFuture<>();
  private final CompletableFuture<Long> heartbeatMillis = new CompletableFuture<>();

  /** The open requests for logs; the supervisor may still answer those of an earlier session. */
  private final Set<Long> reads = ConcurrentHashMap.newKeySet();

  /** The attempts that may be services', and whose health the server is therefore told. */
  private final Set<AttemptId> serving = ConcurrentHashMap.newKeySet();

  private volatile @Nullable Membership membership;
  private volatile boolean deniesDevices;
  private volatile Resources lendable = Resources.NONE;

  Session(
      AgentConfig config,
      DataDirectory data,
      SupervisorLink supervisor,
      Storage storage,
      Health health,
      Runnable onJoined) {
    this.config = config;
    this.data = data;
    this.supervisor = supervisor;
    this.storage = storage;
    this.health = health;
    this.onJoined = onJoined;
    logs = new LogReader(data);
    terms = new TaskTerms(config, data);
  }

  /** Returns why the session ended. */
  Throwable run(Dialer dialer) {
    supervisor.listen(this::fromSupervisor);
    try {
      String address = config.address() != null ? config.address() : dialer.localAddress();
      server.dial(dialer, () -> supervisor.describe(it -> greet(it, address)));
      if (!Futures.completes(CompletableFuture.anyOf(heartbeatMillis, ended), WELCOME_MILLIS)) {
        throw new IOException("the server does not answer");
      }
      long interval = heartbeatMillis.getNow(0L);
      // Counted in beats, so that a pause of this process is not taken for the server's silence.
      int missed = 0;
      while (!Futures.completes(ended, interval)) {
        missed = server.silentMillis() < interval ? 0 : missed + 1;
        if (missed >= Protocol.MISSED_HEARTBEATS) {
          throw new IOException("the server fell silent");
        }
        server.send(List.of(new ToServer.Heartbeat()));
      }
    } catch (IOException | IllegalArgumentException e) {
      end(e);
    }
    server.abort();
    return ended.join();
  }

  boolean hasJoined() {
    return heartbeatMillis.isDone();
  }

  /** What the server was last told. */
  Resources lendable() {
    return lendable;
  }

  boolean isConnected() {
    return hasJoined() && !ended.isDone();
  }

  void reportUnfit(String reason) {
    if (isConnected()) {
      server.send(List.of(new ToServer.Unfit(reason)));
    }
  }

  /** Once this returns, nothing more from this server reaches the supervisor. */
  synchronized void end(Throwable why) {
    ended.complete(why);
  }

  private void greet(Report.Snapshot snapshot, String address) {
    Membership known = snapshot.membership();
    membership = known;
    serving.addAll(snapshot.attempts());
    storage.releaseAllBut(snapshot.attempts());
    deniesDevices = Account.isRoot() && snapshot.isolation() != Isolation.WATCHED;
    NodeSpec node = config.node();
    String onlyUser = Account.isRoot() ? null : TaskTerms.owner();

    String cluster = known.cluster().isEmpty() ? null : known.cluster();
    server.send(
        List.of(
            new ToServer.Hello(
                Protocol.VERSION,
                new NodeSpec(node.name(), node.resources(), node.labels(), onlyUser),
                snapshot.isolation(),
                known.identity(),
                known.secret(),
                cluster,
                address,
                snapshot.attempts(),
                health.fault())));
  }

  private synchronized void fromServer(List<ToAgent> messages) {
    List<Request> requests = new ArrayList<>();
    for (ToAgent message : messages) {
      if (ended.isDone()) {
        return;
      } else if (message instanceof ToAgent.Refused refused) {
        stopReplaced(refused);
        end(new Refused(refused.reason()));
      } else if (message instanceof ToAgent.Removed) {
        end(new Removed());
      } else if (message instanceof ToAgent.Welcome welcome) {
        welcome(welcome);
      } else if (hasJoined()) {
        Optional.ofNullable(translate(message)).ifPresent(requests::add);
      }
    }
    supervisor.send(requests);
  }

  private void stopReplaced(ToAgent.Refused refused) {
    Membership known = membership;
    if (known != null && known.obeys(refused.epoch())) {
      supervisor.send(
          refused.replaced().stream().<Request>map(it -> new Request.Stop(it, 0)).toList());
    }
  }

  private void welcome(ToAgent.Welcome welcome) {
    Membership known = membership;
    if (known == null) {
      end(new IOException("the server spoke before the agent's hello"));
    } else if (!known.cluster().isEmpty() && !known.cluster().equals(welcome.cluster())) {
      end(new Refused(data.root() + " belongs to another cluster; use a new data directory"));
    } else if (!known.obeys(welcome.epoch())) {
      end(new Refused("the server's epoch is older than one that this agent has already seen"));
    } else {
      heartbeatMillis.complete(welcome.heartbeatMillis());
      supervisor.send(List.of(new Request.Joined(welcome.cluster(), welcome.epoch())));
      storage.reportTo(server::send);
      onJoined.run();
    }
  }

  private @Nullable Request translate(ToAgent message) {
    return switch (message) {
      case ToAgent.Run run when run.mounts().isEmpty() -> start(run, termsOf(run));
      case ToAgent.Run run -> {
        var _ =
            storage
                .acquire(run.attempt(), run.mounts())
                .whenCompleteAsync((volumes, failure) -> startWith(run, volumes, failure));
        yield null;
      }
      case ToAgent.Stop stop -> new Request.Stop(stop.attempt(), stop.graceMillis());
      case ToAgent.Acknowledged acknowledged -> new Request.Forget(acknowledged.attempt());
      case ToAgent.CallTerminal it ->
          new Request.CallTerminal(it.request(), it.attempt(), it.name(), it.call());
      case ToAgent.ReadLog read -> {
        long wait = read.follow() ? Protocol.LOG_WAIT_MILLIS : 0;
        reads.add(read.request());
        yield new Request.AwaitLog(read.request(), read.attempt(), read.cursor(), wait);
      }
      case ToAgent.ForStorage request -> {
        storage.handle(request);
        yield null;
      }
      case ToAgent.Welcome _, ToAgent.Refused _, ToAgent.Removed _, ToAgent.Heartbeat _ -> null;
    };
  }

  /** A stop that came meanwhile is on record, and keeps the attempt from being launched. */
  private synchronized void startWith(
      ToAgent.Run run, List<Volume> volumes, @Nullable Throwable failure) {
    if (!ended.isDone()) {
      Terms decided =
          failure == null
              ? termsOf(run).with(volumes)
              : termsOf(run)
                  .refused(
                      "cannot attach a volume: "
                          + requireNonNullElse(failure.getCause(), failure).getMessage());
      supervisor.send(List.of(start(run, decided)));
    }
  }

  private Terms termsOf(ToAgent.Run run) {
    return terms.of(run, requireNonNull(membership));
  }

  private Request start(ToAgent.Run run, Terms decided) {
    if (run.service()) {
      serving.add(run.attempt());
    }
    Launch launch = run.launch();
    String gpus =
        decided.refusal().isEmpty() ? config.gpus().visible(run.grant().gpus(), deniesDevices) : "";
    ContainerPlan container = null;
    if (launch.image() != null) {
      Podman podman = Podman.find().orElse(null);
      if (podman == null) {
        decided =
            decided.refused("cannot run an image: podman is not on the PATH of the node's agent");
      } else {
        container =
            podman.plan(launch.image(), decided, TaskEnvironment.directory(run, decided), gpus);
      }
    }
    return new Request.Start(
        run.attempt(),
        run.grant().resources().amounts(),
        decided,
        launch.command(),
        TaskEnvironment.of(run, config.node().name(), decided, gpus),
        requireNonNullElse(launch.directory(), ""),
        requireNonNullElse(launch.outputOf(run.attempt()), ""),
        launch.signal().number(),
        launch.attached(),
        run.gang() != null && run.gang().masterPort() == null,
        container,
        launch.interactive(),
        launch.serving(),
        run.graceMillis());
  }

  private void fromSupervisor(List<Report> reports) {
    for (Report report : reports) {
      if (report instanceof Report.Ended it) {
        storage.release(it.attempt());
        serving.remove(it.attempt());
      }
    }
    if (!hasJoined() || ended.isDone()) {
      return;
    }
    List<ToServer> messages = new ArrayList<>();
    for (Report report : reports) {
      switch (report) {
        case Report.Health it -> {
          if (serving.contains(it.attempt())) {
            messages.add(new ToServer.Health(it.attempt(), it.healthy()));
          }
        }
        case Report.PortsAssigned it -> messages.add(new ToServer.Ports(it.attempt(), it.ports()));
        case Report.Unfit it -> messages.add(new ToServer.Unfit(it.reason()));
        case Report.PortChosen it -> messages.add(new ToServer.MasterPort(it.attempt(), it.port()));
        case Report.Checkpointed it ->
            messages.add(new ToServer.Checkpointed(it.attempt(), it.savedAt()));
        case Report.Ended it ->
            messages.add(new ToServer.Exited(it.attempt(), it.exit(), it.usage()));
        case Report.Measured it -> messages.add(new ToServer.Measured(it.attempt(), it.usage()));
        case Report.Lendable it -> {
          lendable = it.total();
          messages.add(new ToServer.Lendable(it.total()));
        }
        case Report.TerminalAnswered it ->
            messages.add(new ToServer.TerminalAnswered(it.request(), it.answer()));
        case Report.LogReady it -> {
          if (reads.remove(it.request())) {
            Thread.startVirtualThread(() -> server.send(List.of(logs.read(it))));
          }
        }
        case Report.Greeting _, Report.Snapshot _, Report.Warning _ -> {}
      }
    }
    server.send(messages);
  }
}
