package dev.allot.cli.access;

import static java.util.Objects.requireNonNull;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.format.Value;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.TokenList;
import dev.allot.api.wire.TokenRequest;
import dev.allot.api.wire.TokenStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot token}. */
@Command(
    name = "token",
    description = "Create, list and revoke tokens.",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.ListAll.class,
      TokenCommand.Revoke.class
    })
public final class TokenCommand {
  @Command(
      name = "create",
      description = "Print a new token. The server keeps only its hash.",
      footer = {
        "",
        "Examples:",
        "  allot token create --user alice --expires-in 90d",
        "  (umask 077; allot token create --role agent > agent.token)"
      })
  static final class Create implements Runnable {
    @Option(names = "--user", paramLabel = "NAME", description = "Whose it is (default: yours).")
    private @Nullable String user;

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "agent, viewer (metrics only), user or admin (default: its user's).")
    private @Nullable String role;

    @Option(
        names = "--node",
        paramLabel = "NODE",
        description = "The one node that an agent's token is good for (default: any new one).")
    private @Nullable String node;

    @Option(names = "--label", paramLabel = "TEXT", description = "What it is for.")
    private @Nullable String label;

    @Option(
        names = "--expires-in",
        paramLabel = "DURATION",
        description = "Such as 12h or 90d (default: never).")
    private @Nullable String expiresIn;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
      Role chosen = role == null ? null : Value.of("--role", role).choice(Role.class);
      TokenRequest request = new TokenRequest(user, chosen, node, label, expiresIn);
      Terminal.show(
          json, Connection.open().createToken(request), issued -> List.of(issued.token()));
    }
  }

  @Command(name = "list", description = "List your tokens, or as an admin everyone's.")
  static final class ListAll implements Runnable {
    @Option(names = "--user", paramLabel = "NAME", description = "Only this user's.")
    private @Nullable String user;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
      TokenList found = Connection.open().tokens(Query.NONE.with("user", user));
      Terminal.show(json, found.tokens(), TokenCommand::table);
    }
  }

  @Command(name = "revoke", description = "End a token at once, and all that is open with it.")
  static final class Revoke implements Runnable {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "As `allot token list` shows it.")
    private @Nullable String id;

    @Option(names = "--user", paramLabel = "NAME", description = "All of this user's instead.")
    private @Nullable String user;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
      if ((id == null) == (user == null)) {
        throw Failure.badInput("give either a token's id or --user NAME");
      }
      Client client = Connection.open();
      TokenList revoked =
          id != null ? client.revokeToken(id) : client.revokeTokensOf(requireNonNull(user));
      Terminal.show(
          json,
          revoked.tokens(),
          tokens -> tokens.stream().map(token -> "Revoked " + token.id()).toList());
    }
  }

  private static List<String> table(List<TokenStatus> tokens) {
    Table table = new Table("ID", "USER", "ROLE", "NODE", "CREATED", "BY", "EXPIRES", "LABEL");
    for (TokenStatus token : tokens) {
      table.row(
          token.id(),
          token.user(),
          token.role(),
          token.node(),
          Words.time(token.createdAt()),
          token.createdBy(),
          expiryOf(token),
          token.label());
    }
    return table.lines();
  }

  static String expiryOf(TokenStatus token) {
    return token.expiresAt() == null ? "never" : Words.time(token.expiresAt());
  }
}
