package dev.allot.cli.services;

import dev.allot.api.client.Query;
import dev.allot.api.client.Services;
import dev.allot.api.wire.Address;
import dev.allot.api.wire.AddressList;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot addresses}. */
@Command(
    name = "addresses",
    description = "Show where a service's healthy tasks listen.",
    footer = {
      "",
      "Examples:",
      "  allot addresses web --port http",
      "  allot addresses search --user ana --all"
    })
public final class AddressesCommand implements Runnable {
  @Parameters(
      paramLabel = "NAME-OR-ID",
      description = "The name of a service of yours, or any job's id.")
  private String service = "";

  @Option(
      names = "--user",
      paramLabel = "USER",
      description = "Whose service has that name (default: yours).")
  private @Nullable String user;

  @Option(
      names = "--port",
      paramLabel = "NAME",
      description = "Only this port, as one HOST:PORT a line.")
  private @Nullable String port;

  @Option(names = "--all", description = "Also tasks that are starting, sick or stopping.")
  private boolean all;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    boolean isId = user == null && service.matches("[0-9]+");
    Query query = Query.NONE.with("user", user).with("port", port).with("all", all);
    Services services = new Services(Connection.open());
    Terminal.show(
        json,
        isId ? services.addressesOf(service, query) : services.addressesNamed(service, query),
        this::lines);
  }

  private List<String> lines(AddressList found) {
    if (found.addresses().isEmpty()) {
      Terminal.note(all ? "no task is running" : "no task is healthy");
      return List.of();
    } else if (port != null) {
      return found.addresses().stream().map(Address::hostAndPort).toList();
    }
    Table table = new Table("JOB", "TASK", "NODE", "PORT", "ADDRESS", "HEALTHY");
    for (Address it : found.addresses()) {
      table.row(
          it.job(), it.task(), it.node(), it.name(), it.hostAndPort(), it.healthy() ? "yes" : "no");
    }
    return table.lines();
  }
}
