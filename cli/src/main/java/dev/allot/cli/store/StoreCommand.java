package dev.allot.cli.store;

import dev.allot.cli.connect.Caller;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import dev.allot.server.DataDirectory;
import dev.allot.server.StartException;
import dev.allot.server.store.Copies;
import dev.allot.server.store.Postgres;
import dev.allot.server.store.Schema;
import dev.allot.server.store.StoreFailure;
import dev.allot.server.store.Unavailable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code allot store}. These commands work on the store itself, and need no server. */
@Command(
    name = "store",
    description = "Back up and restore the server's store, or move it to PostgreSQL.",
    subcommands = {StoreCommand.Backup.class, StoreCommand.Restore.class, StoreCommand.Move.class})
public final class StoreCommand {
  abstract static class Copy implements Runnable {
    @Option(
        names = "--data",
        paramLabel = "DIR",
        description = "The data directory of a SQLite store (default: ~/.local/state/allot/data).")
    private @Nullable Path data;

    @Mixin private final StoreOption store = new StoreOption();

    /** Returns what to tell the operator. */
    abstract String copy(Copies copies, @Nullable Postgres postgres) throws IOException;

    Path data() {
      return data == null ? Caller.stateDirectory().resolve("data") : data;
    }

    @Override
    public void run() {
      try {
        Terminal.note(copy(new Copies(Schema.CURRENT), store.postgres()));
      } catch (StoreFailure | Unavailable | StartException e) {
        throw Failure.failed(String.valueOf(e.getMessage()));
      } catch (IOException e) {
        throw Failure.of(e);
      }
    }
  }

  @Command(
      name = "backup",
      description = "Copy one moment of the store to a new file, while servers go on using it.",
      footer = {"", "Example:", "  allot store backup monday.backup --data /var/lib/allot"})
  static final class Backup extends Copy {
    @Parameters(paramLabel = "FILE", description = "Must not exist yet.")
    private Path file = Path.of("");

    @Override
    String copy(Copies copies, @Nullable Postgres postgres) {
      copies.backUp(postgres == null ? DataDirectory.databaseIn(data()) : postgres, file);
      return "backed up to " + file + "; it holds secrets, so keep it private";
    }
  }

  @Command(
      name = "restore",
      description = "Fill an empty store from a backup. Stop the cluster's servers first.",
      footer = {"", "Example:", "  allot store restore monday.backup --data /var/lib/allot-new"})
  static final class Restore extends Copy {
    @Parameters(paramLabel = "FILE", description = "A backup of either kind of store.")
    private Path file = Path.of("");

    @Override
    String copy(Copies copies, @Nullable Postgres postgres) throws IOException {
      if (postgres == null) {
        try (DataDirectory directory = DataDirectory.lock(data())) {
          copies.restore(file, directory.database());
        }
      } else {
        copies.restore(file, postgres);
      }
      return "restored; once a server starts, agents stop the tasks that began after the backup";
    }
  }

  @Command(
      name = "move",
      description = "Move a stopped server's SQLite store to an empty PostgreSQL database.",
      footer = {
        "",
        "Example:",
        "  allot store move --store 'jdbc:postgresql://db/allot?user=allot'"
      })
  static final class Move extends Copy {
    @Override
    String copy(Copies copies, @Nullable Postgres postgres) throws IOException {
      if (postgres == null) {
        throw Failure.badInput("--store must name the database to move to");
      }
      try (DataDirectory _ = DataDirectory.lock(data())) {
        copies.move(DataDirectory.databaseIn(data()), postgres);
      }
      return "moved to " + postgres + "; start the server with the same --data and --store";
    }
  }
}
