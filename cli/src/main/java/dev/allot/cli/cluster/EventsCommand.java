package dev.allot.cli.cluster;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.EventPage;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Listing;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code allot events}. */
@Command(
    name = "events",
    description = "Show what happened, oldest first.",
    footer = {
      "",
      "With --json, each event is one object on a line.",
      "",
      "Example:",
      "  allot events -f --job 12"
    })
public final class EventsCommand implements Runnable {
  @Option(
      names = {"-f", "--follow"},
      description = "Go on with events as they happen.")
  private boolean follow;

  @Option(names = "--job", paramLabel = "JOB", description = "Only this job's.")
  private @Nullable String job;

  @Mixin private final Listing listing = new Listing();

  @Override
  public void run() {
    int limit = listing.limit();
    boolean all = limit == Integer.MAX_VALUE;
    if (!all && limit > Client.MAX_PAGE) {
      throw Failure.badInput("--limit: at most " + Client.MAX_PAGE + "; --all shows every event");
    }
    Client client = Connection.open();
    Query filter = Query.NONE.with("job", job);
    Query paged = filter.with("limit", Math.min(limit, Client.MAX_PAGE));
    EventPage page = client.events(all ? paged.with("after", 0) : paged);
    page.events().forEach(this::print);
    while (all && page.more()) {
      page = client.events(paged.with("after", page.last()));
      page.events().forEach(this::print);
    }
    if (follow) {
      client.followEvents(
          filter,
          page.last(),
          event -> {
            print(event);
            return true;
          });
    }
  }

  private void print(EventLine event) {
    Terminal.show(listing.json(), event, _ -> List.of(line(event)));
  }

  private static String line(EventLine event) {
    StringJoiner facts = new StringJoiner(" ");
    add(facts, "job ", event.job());
    add(facts, "task ", event.task());
    add(facts, "attempt ", event.attempt());
    add(facts, "", event.name() == null ? null : "(" + event.name() + ")");
    add(facts, "in ", event.queue());
    add(facts, "on ", event.node());
    add(facts, "by ", event.actor());
    add(facts, "for job ", event.forJob());
    add(facts, "exit ", event.exitCode());
    add(facts, "- ", event.reason());
    add(facts, "- ", event.state() == null ? null : Words.of(event.state()));
    add(facts, "- ", event.detail());
    return "%s  %-16s  %s".formatted(Words.time(event.t()), event.type(), facts).stripTrailing();
  }

  private static void add(StringJoiner facts, String lead, @Nullable Object value) {
    if (value != null) {
      facts.add(lead + value);
    }
  }
}
