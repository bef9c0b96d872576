package dev.allot.cli.access;

import dev.allot.api.wire.Identity;
import dev.allot.api.wire.TokenStatus;
import dev.allot.api.wire.UserStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code allot whoami}. */
@Command(name = "whoami", description = "Show who the server takes you for.")
public final class WhoamiCommand implements Runnable {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public void run() {
    Terminal.show(json, Connection.open().whoami(), WhoamiCommand::lines);
  }

  private static List<String> lines(Identity identity) {
    TokenStatus token = identity.token();
    UserStatus user = identity.user();
    Table table = new Table().row("User", token.user()).row("Role", token.role());
    if (user != null) {
      table.row("Groups", UserCommand.groupsOf(user)).row("Limits", UserCommand.limitsOf(user));
    }
    if (token.node() != null) {
      table.row("Node", token.node());
    }
    return table.row("Token", token.id()).row("Expires", TokenCommand.expiryOf(token)).lines();
  }
}
