package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.server.store.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A PostgreSQL in a temporary directory, for as long as this JVM runs. The cli module's tests have
 * a symbolic link to this file: with a test jar, no build could stop short of compiling the tests.
 */
public final class PrivatePostgres {
  public static final String PASSWORD = "secret-" + UUID.randomUUID();

  private static final Path INSTALLED = Path.of("/usr/lib/postgresql");
  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static PrivatePostgres instance;

  private final Path programs;
  private final Path home = Files.createTempDirectory("allot-postgres");
  private final String host;
  private final int port;

  /** It listens on that address of this machine, and lets in its subnet. */
  public PrivatePostgres(String host) throws IOException {
    this.host = host;
    try (Stream<Path> versions = Files.list(INSTALLED);
        ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      programs = versions.max(Path::compareTo).orElseThrow().resolve("bin");
      port = free.getLocalPort();
    }
    Files.writeString(home.resolve("password"), PASSWORD);
    if (ROOT) {
      run(List.of("chown", "-R", "nobody", home.toString()));
    }
    postgres("initdb", "-N", "-Uallot", "-EUTF8", "--no-locale", "-Apassword", "--pwfile=password");
    Files.writeString(home.resolve("data/pg_hba.conf"), "host all all samenet password\n");
    start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
  }

  public static void assumeInstalled() {
    assumeTrue(Files.isDirectory(INSTALLED), "needs PostgreSQL in " + INSTALLED);
  }

  /** The one on loopback that tests share. Skips the test if PostgreSQL is not installed. */
  public static synchronized PrivatePostgres get() {
    assumeInstalled();
    if (instance == null) {
      try {
        instance = new PrivatePostgres("127.0.0.1");
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
    return instance;
  }

  /** The URL of an empty database, with its password. */
  public String newDatabase() {
    String name = "test" + DATABASES.incrementAndGet();
    try (Connection admin = Postgres.at(url("postgres"), null).connect();
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
    return url(name);
  }

  public void start() {
    String options = "-F -p " + port + " -h " + host + " -c unix_socket_directories=";
    postgres("pg_ctl", "start", "-l", "log", "-o", options);
  }

  /** Stops it with no checkpoint, so that it has to recover. */
  public void crash() {
    postgres("pg_ctl", "stop", "-m", "immediate");
  }

  private void remove() {
    crash();
    run(List.of("rm", "-rf", home.toString()));
  }

  private String url(String database) {
    return "jdbc:postgresql://%s:%d/%s?user=allot&password=%s"
        .formatted(host, port, database, PASSWORD);
  }

  private void postgres(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "-D", "data"));
    command.addAll(List.of(arguments));
    run(command);
  }

  private void run(List<String> command) {
    try {
      Process process =
          new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
