package dev.allot.cli.access;

import dev.allot.api.wire.UserRequest;
import dev.allot.api.wire.UserStatus;
import dev.allot.cli.connect.Connection;
import dev.allot.cli.terminal.Table;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot user}. */
@Command(
    name = "user",
    description = "Add, change, list and remove users.",
    subcommands = {
      UserCommand.Add.class,
      UserCommand.Change.class,
      UserCommand.ListAll.class,
      UserCommand.Remove.class
    })
public final class UserCommand {
  @Command(
      name = "add",
      description = "Add a user. Their jobs run under the system account of the same name.",
      footer = {
        "",
        "Example:",
        "  allot user add alice --groups ml,ops",
        "  allot token create --user alice"
      })
  static final class Add implements Runnable {
    @Parameters(paramLabel = "NAME", description = "Their account's name on the nodes.")
    private String name = "";

    @Mixin private final UserOptions options = new UserOptions();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
      UserRequest request = options.request(name);
      Terminal.show(json, Connection.open().addUser(request), user -> table(List.of(user)));
    }
  }

  @Command(
      name = "set",
      description = "Change a user, at once. What is not stated stays.",
      footer = {"", "Example:", "  allot user set alice --limit tasks=500000 --limit rate=default"})
  static final class Change implements Runnable {
    @Parameters(paramLabel = "NAME", description = "The user.")
    private String name = "";

    @Mixin private final UserOptions options = new UserOptions();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
      UserRequest change = options.request(null);
      Terminal.show(json, Connection.open().changeUser(name, change), user -> table(List.of(user)));
    }
  }

  @Command(name = "list", description = "List the users, with their groups and limits.")
  static final class ListAll implements Runnable {
    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
      Terminal.show(json, Connection.open().users().users(), UserCommand::table);
    }
  }

  @Command(name = "remove", description = "Remove a user and revoke their tokens.")
  static final class Remove implements Runnable {
    @Parameters(paramLabel = "NAME", description = "The user.")
    private String name = "";

    @Option(names = "--force", description = "Cancel their unfinished jobs too.")
    private boolean force;

    @Override
    public void run() {
      Terminal.print("Removed " + Connection.open().removeUser(name, force).name());
    }
  }

  private static List<String> table(List<UserStatus> users) {
    Table table = new Table("NAME", "ROLE", "GROUPS", "ROOT", "LIMITS");
    for (UserStatus user : users) {
      table.row(
          user.name(), user.role(), groupsOf(user), user.root() ? "yes" : "no", limitsOf(user));
    }
    return table.lines();
  }

  static @Nullable String groupsOf(UserStatus user) {
    return user.groups().isEmpty() ? null : String.join(",", user.groups());
  }

  static String limitsOf(UserStatus user) {
    StringJoiner text = new StringJoiner(",").setEmptyValue("none");
    user.limits().forEach((limit, most) -> text.add(Words.of(limit) + "=" + most));
    return text.toString();
  }
}
