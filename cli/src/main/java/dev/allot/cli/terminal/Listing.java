package dev.allot.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.format.Value;
import dev.allot.api.wire.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a listing that may be long, and its paging. Scripts get all of it by default. */
public final class Listing {
  private static final int SCREENFUL = 50;

  /** Some entries, and the cursor of those after them. */
  public record Page<T>(List<T> entries, @Nullable String next) {}

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Only the latest N (default: 50; with --json, all).")
  private @Nullable String limit;

  @Option(
      names = {"-a", "--all"},
      description = "Every entry.")
  private boolean all;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  public boolean json() {
    return json;
  }

  /** How many entries to show, or {@link Integer#MAX_VALUE} for all. */
  public int limit() {
    if (limit != null) {
      return Value.of("--limit", limit).integer(1, Integer.MAX_VALUE);
    }
    return all || json ? Integer.MAX_VALUE : SCREENFUL;
  }

  /** Prints a table, or a JSON array that is written as its pages arrive. */
  public <T> void print(
      Query filter, Function<Query, Page<T>> fetch, Function<List<T>, Table> table) {
    if (json) {
      StringBuilder text = new StringBuilder("[");
      page(
          filter,
          fetch,
          entries -> {
            for (T entry : entries) {
              text.append(text.length() == 1 ? "" : ",\n").append(Json.text(entry));
            }
            if (!entries.isEmpty()) {
              Terminal.writeOut(text.toString().getBytes(UTF_8));
              text.setLength(0);
            }
          });
      Terminal.writeOut(text.append("]\n").toString().getBytes(UTF_8));
      return;
    }
    List<T> entries = new ArrayList<>();
    boolean more = page(filter, fetch, entries::addAll);
    Terminal.print(table.apply(entries.reversed()).lines());
    if (more && limit == null) {
      Terminal.note("these are the latest " + entries.size() + "; --all shows the rest");
    }
  }

  /** Returns whether the limit left entries out. */
  private <T> boolean page(Query filter, Function<Query, Page<T>> fetch, Consumer<List<T>> reader) {
    String cursor = null;
    int left = limit();
    do {
      Page<T> page =
          fetch.apply(filter.with("limit", Math.min(left, Client.MAX_PAGE)).with("cursor", cursor));
      reader.accept(page.entries());
      left -= page.entries().size();
      cursor = page.next();
    } while (cursor != null && left > 0);
    return cursor != null;
  }
}
