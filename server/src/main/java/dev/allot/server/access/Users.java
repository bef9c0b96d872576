package dev.allot.server.access;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.format.Mapping;
import dev.allot.api.wire.Role;
import dev.allot.core.Refusal;
import dev.allot.core.job.JobState;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Call;
import dev.allot.server.loop.Batch;
import dev.allot.server.loop.Loop;
import dev.allot.server.store.StoredJson;
import dev.allot.server.store.Writer;
import io.javalin.http.HttpStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Adds, changes and removes users. */
public final class Users {
  static final String ROOT = "root";

  private final Loop loop;
  private final Directory directory;

  Users(Loop loop, Directory directory) {
    this.loop = loop;
    this.directory = directory;
  }

  /** Asked at each launch, so that taking the grant away holds for jobs that already wait. */
  public static boolean mayRunAsRoot(Writer writer, String name) {
    return writer
        .find(
            "SELECT body FROM users WHERE name = ?",
            row -> row.json("body", User.class).root(),
            name)
        .orElse(false);
  }

  /**
   * Whoever can start the server can read its store, so making them an admin gives nothing away.
   */
  static User serversOwner(Directory directory) {
    String name = System.getProperty("user.name");
    User known =
        requireNonNullElse(
            directory.user(name),
            new User(name, Role.ADMIN, List.of(), name.equals(ROOT), Map.of()));
    return new User(name, Role.ADMIN, known.groups(), known.root(), known.limits());
  }

  static void store(Batch batch, User user) {
    batch
        .writer()
        .execute(
            "INSERT INTO users (name, body) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET body ="
                + " excluded.body",
            user.name(),
            StoredJson.write(user));
  }

  User add(Caller caller, User user) {
    return directory.change(
        caller,
        () -> {
          if (directory.user(user.name()) != null) {
            throw new ApiError(
                HttpStatus.CONFLICT,
                "name",
                "user '" + user.name() + "' exists already; `allot user set` changes one");
          }
          return save(caller, "user_added", user);
        });
  }

  User change(Caller caller, String name, UnaryOperator<User> change) {
    return directory.change(
        caller,
        () -> {
          User user = change.apply(directory.requireUser("name", name));
          if (user.role() != Role.ADMIN) {
            directory.requireAdminWithout(token -> name.equals(token.user()));
          }
          return save(caller, "user_changed", user);
        });
  }

  /** Their tokens go with them and, by force, their unfinished jobs. */
  User remove(Call call, String name, boolean force) {
    return directory.change(
        call.caller(),
        () -> {
          User user = directory.requireUser("name", name);
          List<Token> tokens = directory.tokens().filter(each -> name.equals(each.user())).toList();
          directory.requireAdminWithout(tokens::contains);
          call.write(
              loop,
              batch -> {
                cancelJobs(batch, name, force);
                tokens.forEach(token -> Tokens.erase(batch, token));
                batch.writer().execute("DELETE FROM users WHERE name = ?", name);
                trace(batch, "user_removed", user);
                return user;
              });
          tokens.forEach(directory::remove);
          directory.remove(user);
          return user;
        });
  }

  private User save(Caller caller, String type, User user) {
    loop.execute(
        caller.name(),
        batch -> {
          store(batch, user);
          trace(batch, type, user);
        });
    directory.put(user);
    return user;
  }

  private static void cancelJobs(Batch batch, String name, boolean force) {
    List<Long> jobs = new ArrayList<>();
    batch
        .writer()
        .forEach(
            "SELECT id FROM jobs WHERE submitter = ? AND state IN (?, ?) ORDER BY id",
            row -> jobs.add(row.number("id")),
            name,
            JobState.PENDING,
            JobState.RUNNING);
    if (!jobs.isEmpty() && !force) {
      throw ApiError.of(
          new Refusal(
              Refusal.Kind.NEEDS_FORCE,
              List.of(),
              ("%1$s has unfinished jobs, such as job %2$d, which force cancels; `allot token"
                      + " revoke --user %1$s` shuts them out and lets the jobs run")
                  .formatted(name, jobs.getFirst())),
          Mapping.empty());
    }
    jobs.forEach(job -> batch.scheduler().cancel(batch.now(), job));
  }

  private static void trace(Batch batch, String type, User user) {
    batch.journal().appendAccessChange(batch.now(), type, user.name(), user.describe());
  }
}
