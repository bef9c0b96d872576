package dev.allot.server;

import dev.allot.server.store.Postgres;
import java.io.IOException;
import java.nio.file.Path;

/** A server in a process of its own. It prints its URL, and ends with its standard input. */
final class ServerMain {
  private ServerMain() {}

  public static void main(String[] args) throws IOException {
    ServerConfig config =
        ServerConfig.of(Path.of(args[0]), 0).withStore(Postgres.at(args[1], null));
    try (Server server = Server.start(config)) {
      System.out.println(server.url());
      System.in.readAllBytes();
    }
  }
}
