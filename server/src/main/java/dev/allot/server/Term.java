package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.server.access.Directory;
import dev.allot.server.access.TokenRoutes;
import dev.allot.server.access.Tokens;
import dev.allot.server.access.UserRoutes;
import dev.allot.server.history.EventRoutes;
import dev.allot.server.history.Housekeeping;
import dev.allot.server.history.Restoration;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Followers;
import dev.allot.server.http.OpenApi;
import dev.allot.server.http.Routes;
import dev.allot.server.jobs.AmendmentRoutes;
import dev.allot.server.jobs.Attempts;
import dev.allot.server.jobs.JobRoutes;
import dev.allot.server.jobs.Jobs;
import dev.allot.server.jobs.RerunRoute;
import dev.allot.server.jobs.Submissions;
import dev.allot.server.jobs.WhyRoute;
import dev.allot.server.leader.AgentSockets;
import dev.allot.server.leader.Reign;
import dev.allot.server.leader.Standing;
import dev.allot.server.ledger.Ledger;
import dev.allot.server.ledger.LedgerRoutes;
import dev.allot.server.logs.LogRoutes;
import dev.allot.server.loop.Changes;
import dev.allot.server.loop.Loop;
import dev.allot.server.loop.Rehearsals;
import dev.allot.server.loop.Stopped;
import dev.allot.server.metrics.MetricRoutes;
import dev.allot.server.metrics.TurnTimes;
import dev.allot.server.nodes.AgentSocket;
import dev.allot.server.nodes.Agents;
import dev.allot.server.nodes.NodeRoutes;
import dev.allot.server.queues.QueueRoutes;
import dev.allot.server.services.ServiceRoutes;
import dev.allot.server.services.Services;
import dev.allot.server.storage.Storage;
import dev.allot.server.storage.StorageRoutes;
import dev.allot.server.store.Replica;
import dev.allot.server.store.Store;
import dev.allot.server.store.Tenure;
import dev.allot.server.store.Writer;
import dev.allot.server.terminals.TerminalRoute;
import dev.allot.server.usage.Usage;
import dev.allot.server.usage.UsageRoutes;
import dev.allot.server.web.PageRoutes;
import dev.allot.server.web.UsageRoute;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One term of leadership: the loop over the store, and the routes in front of it. */
final class Term implements Reign {
  private final Parts parts;
  private final Loop loop;
  private final Tokens tokens;
  private final Followers followers;
  private final Routes routes = new Routes();
  private final MetricRoutes metrics;
  private final CompletableFuture<Void> ready;

  private Term(
      ServerConfig config,
      Store store,
      Tenure tenure,
      Replica replica,
      AgentSockets sockets,
      Parts parts) {
    this.parts = parts;
    Writer writer = parts.own(store.openWriter(tenure));
    Restoration restoration = new Restoration(writer);
    Jobs jobs = new Jobs(store);
    Attempts attempts = new Attempts(store);
    Ledger ledger = new Ledger(store);
    Changes changes = new Changes();
    Services services = new Services();
    Storage storage = new Storage(writer);
    Agents agents = new Agents(writer, storage, config.patience());
    writer.commit();
    Directory directory = parts.own(new Directory());
    TurnTimes times = new TurnTimes();
    loop =
        parts.own(
            Loop.start(
                store,
                writer,
                replica,
                List.of(
                    times,
                    jobs,
                    attempts,
                    ledger,
                    new Usage(),
                    storage,
                    agents,
                    directory,
                    services,
                    changes)));
    restoration.finish(loop);
    tokens = new Tokens(loop, directory);
    ready = config.awaitsAgent() ? agents.firstJoin() : CompletableFuture.completedFuture(null);

    followers = parts.own(new Followers(changes));
    Rehearsals rehearsals = parts.own(new Rehearsals(loop));
    routes.get(Audience.ANYONE, "/healthz", this::health);
    OpenApi.addTo(routes);
    new UserRoutes(loop, directory).addTo(routes);
    Submissions submissions = new Submissions(loop, rehearsals, storage);
    submissions.addTo(routes);
    new RerunRoute(store, jobs, submissions).addTo(routes);
    new AmendmentRoutes(loop, jobs).addTo(routes);
    new JobRoutes(loop, jobs, attempts, agents::usage, followers).addTo(routes);
    new ServiceRoutes(loop, store, jobs, services).addTo(routes);
    new WhyRoute(loop, jobs, ledger).addTo(routes);
    new LogRoutes(jobs, attempts, agents, followers).addTo(routes);
    new TerminalRoute(jobs, attempts, agents).addTo(routes);
    new QueueRoutes(loop, rehearsals).addTo(routes);
    new NodeRoutes(loop, agents).addTo(routes);
    new EventRoutes(store, followers).addTo(routes);
    new UsageRoutes(store).addTo(routes);
    new LedgerRoutes(ledger).addTo(routes);
    new StorageRoutes(loop, store, storage).addTo(routes);
    new TokenRoutes(tokens).addTo(routes);
    parts.own(new UsageRoute(loop)).addTo(routes);
    new PageRoutes().addTo(routes);
    metrics = new MetricRoutes(loop, times);
    metrics.addTo(routes);
    parts.own(sockets.serve(new AgentSocket(loop, agents)::configure));
    // Closed first, so that the server goes on serving while it saves its last snapshot.
    parts.own(new Housekeeping(loop, store, config.retention()));
  }

  static Term begin(
      ServerConfig config, Store store, Tenure tenure, Replica replica, AgentSockets sockets) {
    Parts parts = new Parts();
    try {
      return new Term(config, store, tenure, replica, sockets, parts);
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  @Override
  public Standing.Leading standing() {
    return new Standing.Leading(tokens, routes);
  }

  @Override
  public CompletableFuture<Void> stopped() {
    return loop.stopped();
  }

  Loop loop() {
    return loop;
  }

  Tokens tokens() {
    return tokens;
  }

  Routes routes() {
    return routes;
  }

  Followers followers() {
    return followers;
  }

  MetricRoutes metrics() {
    return metrics;
  }

  CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public void close() {
    parts.close();
  }

  private void health(Call call) {
    if (loop.stopped().isDone()) {
      throw new Stopped();
    } else if (!ready.isDone()) {
      throw new ApiError(HttpStatus.SERVICE_UNAVAILABLE, "the agent has not joined yet");
    }
    call.reply("text/plain", "ok\n".getBytes(UTF_8));
  }
}
