package dev.allot.cli.storage;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.OperationPage;
import dev.allot.api.wire.StorageOperation;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Listing;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code allot operations}. */
@Command(
    name = "operations",
    description = "List the steps by which volumes were made and destroyed.",
    footer = {"", "Example:", "  allot operations --state failed,dropped"})
public final class OperationsCommand implements Runnable {
  @Option(names = "--volume", paramLabel = "NAME", description = "Only this volume's.")
  private @Nullable String volume;

  @Option(names = "--node", paramLabel = "NODE", description = "Only on this node.")
  private @Nullable String node;

  @Option(
      names = "--state",
      paramLabel = "STATES",
      description = "Any of pending, finished, failed and dropped, with commas.")
  private @Nullable String states;

  @Mixin private final Listing listing = new Listing();

  @Override
  public void run() {
    Client client = Connection.open();
    listing.print(
        Query.NONE.with("volume", volume).with("node", node).with("state", states),
        query -> {
          OperationPage page = client.operations(query);
          return new Listing.Page<>(page.operations(), page.next());
        },
        OperationsCommand::table);
  }

  private static Table table(List<StorageOperation> operations) {
    Table table = new Table("STARTED", "TYPE", "VOLUME", "NODE", "PROVIDER", "STATE", "MESSAGE");
    for (StorageOperation operation : operations) {
      table.row(
          Words.time(operation.startedAt()),
          operation.type(),
          operation.volume(),
          operation.node(),
          operation.provider(),
          operation.state(),
          operation.message());
    }
    return table;
  }
}
