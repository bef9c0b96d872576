package dev.allot.cli.cluster;

import dev.allot.api.format.Value;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.TokenRequest;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code allot token}. */
@Command(name = "token", description = "Create tokens.", subcommands = TokenCommand.Create.class)
public final class TokenCommand {
  @Command(
      name = "create",
      description = "Print a new token. The server keeps only its hash.",
      footer = {"", "Example:", "  (umask 077; allot token create --role agent > agent.token)"})
  static final class Create implements Runnable {
    @Option(
        names = "--role",
        required = true,
        paramLabel = "ROLE",
        description = "agent, viewer (metrics only) or admin.")
    private String role = "";

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
      Role chosen = Value.of("--role", role).choice(Role.class);
      Terminal.show(
          json,
          Connection.open().createToken(new TokenRequest(null, chosen, null, null, null)),
          issued -> List.of(issued.token()));
    }
  }
}
