package dev.allot.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.api.format.InputException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** A store in a PostgreSQL database, which any number of servers can share. */
public final class Postgres implements Database {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern URL =
      Pattern.compile(
          "(jdbc:postgresql://%s(?:,%s){0,15}/[\\p{L}\\w.$%%-]+)(?:\\?(.*))?"
              .formatted(HOST, HOST));

  /** A commit that is answered must be on disk, whatever the database's default. */
  private static final String SESSION =
      """
      SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off';
      SET default_transaction_isolation = 'read committed';
      SET jit = off\
      """;

  /** The URL without its parameters, since the driver repeats a URL in its errors and its log. */
  private final String address;

  private final Properties properties;

  private Postgres(String address, Properties properties) {
    this.address = address;
    this.properties = properties;
  }

  /**
   * A password in the URL comes before {@code password}.
   *
   * @throws InputException if the URL is malformed; the message does not repeat it
   */
  public static Postgres at(String url, @Nullable String password) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches() || Driver.parseURL(parts.group(1), null) == null) {
      throw malformed("must be like jdbc:postgresql://HOST:5432/DATABASE?user=NAME");
    }
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "allot");
    properties.setProperty("targetServerType", "primary");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("connectTimeout", "3");
    properties.setProperty("loginTimeout", "15");
    if (password != null) {
      properties.setProperty("password", password);
    }
    if (parts.group(2) != null) {
      Pattern.compile("&").splitAsStream(parts.group(2)).forEach(pair -> put(pair, properties));
    }
    // Details quote the values of a statement, which may be a job's environment.
    properties.setProperty("logServerErrorDetail", "false");
    return new Postgres(parts.group(1), properties);
  }

  @Override
  public Connection connect() {
    Connection connection;
    try {
      connection = requireNonNull(new Driver().connect(address, properties));
    } catch (SQLException e) {
      throw new Unavailable("cannot connect to the database: " + e.getMessage(), e);
    }
    try {
      Sql.run(connection, SESSION);
      return connection;
    } catch (RuntimeException e) {
      Sql.discard(connection);
      throw e;
    }
  }

  @Override
  public String translate(String script) {
    return script
        .replaceAll("\\bINTEGER\\b", "BIGINT")
        .replaceAll("\\bBLOB\\b", "BYTEA")
        .replaceAll("\\bTEXT\\b", "TEXT COLLATE \"C\"")
        .replace(" WITHOUT ROWID", "");
  }

  @Override
  public String toString() {
    return address;
  }

  private static void put(String pair, Properties properties) {
    String[] sides = pair.split("=", 2);
    // The database would repeat, as a user's name, whatever a mistyped separator had joined to it.
    if (sides.length < 2 || (sides[0].equals("user") && sides[1].contains("="))) {
      throw malformed("must have parameters like user=NAME&sslmode=require");
    }
    try {
      properties.setProperty(sides[0], URLDecoder.decode(sides[1], UTF_8));
    } catch (IllegalArgumentException e) {
      throw malformed("has a % that begins no escape; write it as %25");
    }
  }

  private static InputException malformed(String problem) {
    return new InputException("--store", 0, problem);
  }
}
