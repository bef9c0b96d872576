package dev.allot.cli.serve;

import dev.allot.cli.store.StoreOption;
import dev.allot.cli.terminal.Signals;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.server.store.Postgres;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code allot server}. */
@Command(
    name = "server",
    description = "Run the server alone, in the foreground.",
    footer = {"", "Example:", "  allot server --data /var/lib/allot --config queues.yaml"})
public final class ServerCommand implements Runnable {
  @Mixin private final ServerOptions options = new ServerOptions();
  @Mixin private final StoreOption store = new StoreOption();

  @Override
  public void run() {
    Postgres database = store.postgres();
    try (AnnouncedServer server =
        options.start(config -> new AnnouncedServer(config.withStore(database)))) {
      server.announce(System.currentTimeMillis());
      CompletableFuture<Void> stop = Signals.stopRequest();
      Terminal.print("Allot's server is up at " + server.url());
      Table table =
          new Table()
              .row("  Role", server.leads() ? "leader" : "standby")
              .row("  Queues", options.queueSource())
              .row(
                  "  Token",
                  server.hasToken() ? server.tokenFile() : "in the first server's data directory")
              .row("  Agents", "see 'allot agent --help'");
      options.addTrust(table, server.url(), database != null);
      Terminal.print(table.lines());
      server.serveUntil(stop);
    }
    Terminal.note("stopped; tasks keep running on their agents");
  }
}
