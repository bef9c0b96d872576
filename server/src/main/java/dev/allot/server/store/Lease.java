package dev.allot.server.store;

import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one row that says which server leads, under which epoch, and until when by the database's
 * clock. One thread at a time may use it. Every method throws {@link Unavailable} or {@link
 * StoreFailure} if the database does not answer.
 *
 * <p>Each of the leader's transactions begins with {@link #HOLD}, which fails unless the epoch is
 * still its own, and which locks that key. A renewal changes no key and passes the lock. A takeover
 * changes the epoch, and so has to wait until the transaction is committed or undone. Whatever the
 * new leader then reads is all that the old one will ever have written.
 */
public final class Lease implements AutoCloseable {
  public static final long MILLIS = 3000;

  static final String HOLD = "SELECT hold_lease(?)";

  private static final String LOCK_TIMEOUT = "55P03";
  private static final int ANSWER_MILLIS = 5000;
  private static final String EXPIRED = "expires < clock_timestamp()";
  private static final String EXTEND =
      "expires = clock_timestamp() + interval '" + MILLIS + " milliseconds'";

  /** Ends the sessions that a former leader has left in a transaction. */
  private static final String EVICT =
      """
      SELECT count(pg_terminate_backend(pid)) FROM pg_locks JOIN pg_stat_activity USING (pid)
      WHERE relation = 'lease'::regclass AND mode = 'RowShareLock' AND datname = current_database()
        AND pg_has_role(usesysid, 'USAGE') AND (SELECT %s FROM lease)\
      """
          .formatted(EXPIRED);

  /**
   * The server that leads.
   *
   * @param renewal changes for as long as it shows signs of life
   */
  public record Holder(URI url, String renewal) {}

  private final Postgres database;
  private volatile @Nullable Connection connection;

  public Lease(Postgres database) {
    this.database = database;
  }

  /** Empty once the lease has run out or been given up. */
  public Optional<Holder> holder() {
    return ask(
        open ->
            Sql.query(
                open,
                "SELECT url, CAST(expires AS TEXT) AS renewal FROM lease WHERE NOT " + EXPIRED,
                row ->
                    row.advance()
                        ? Optional.of(new Holder(URI.create(row.text("url")), row.text("renewal")))
                        : Optional.empty()));
  }

  /** Begins the next epoch, unless another server has the lease or is quicker. */
  public Optional<Tenure> take(URI url) {
    try {
      return takeIfFree(url);
    } catch (StoreFailure e) {
      if (e.getCause() instanceof SQLException cause && LOCK_TIMEOUT.equals(cause.getSQLState())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Optional<Tenure> takeIfFree(URI url) {
    return ask(
        open -> {
          Sql.run(open, EVICT);
          Tenure.Moment asked = Tenure.Moment.now();
          return Sql.query(
              open,
              "UPDATE lease SET epoch = epoch + 1, url = ?, %s WHERE %s RETURNING epoch"
                  .formatted(EXTEND, EXPIRED),
              row ->
                  row.advance()
                      ? Optional.of(new Tenure(row.number("epoch"), asked))
                      : Optional.empty(),
              url.toString());
        });
  }

  /**
   * Extends a tenure, or else loses it. It is lost on any failure too, since a database that was
   * away may be another one now.
   */
  public void renew(Tenure tenure) {
    Tenure.Moment asked = Tenure.Moment.now();
    boolean kept = false;
    try {
      kept = !tenure.isLost() && set(EXTEND, tenure);
    } finally {
      if (kept) {
        tenure.renewed(asked);
      } else {
        tenure.lose();
      }
    }
  }

  /** Lets another server take over at once. */
  public void giveUp(Tenure tenure) {
    tenure.lose();
    set("expires = '-infinity'", tenure);
  }

  @Override
  public void close() {
    Connection open = connection;
    connection = null;
    if (open != null) {
      Sql.discard(open);
    }
  }

  /** Keeps every server from leading until the transaction ends; false if one leads now. */
  static boolean seize(Connection transaction) {
    Sql.run(transaction, EVICT);
    return Sql.update(transaction, "UPDATE lease SET epoch = epoch + 1 WHERE " + EXPIRED) == 1;
  }

  private boolean set(String change, Tenure tenure) {
    return ask(
        open ->
            Sql.update(open, "UPDATE lease SET " + change + " WHERE epoch = ?", tenure.epoch())
                == 1);
  }

  private <T> T ask(Function<Connection, T> question) {
    try {
      Connection open = connection;
      if (open == null) {
        open = database.connect();
        connection = open;
        open.setNetworkTimeout(Runnable::run, ANSWER_MILLIS);
        Sql.run(open, "SET lock_timeout = '1s'");
      }
      return question.apply(open);
    } catch (SQLException e) {
      close();
      throw Sql.failure(e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }
}
