package dev.allot.server.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.agent.ToServer;
import dev.allot.server.support.Hashes;

/**
 * The agent that a node's name belongs to.
 *
 * @param identity a digest of the agent's identity and secret
 */
public record Binding(String identity, String address) {
  static Binding of(ToServer.Hello hello) {
    String both = hello.identity() + " " + hello.secret();
    return new Binding(Hashes.sha256(both.getBytes(UTF_8)), hello.address());
  }

  boolean isSameAgent(Binding other) {
    return identity.equals(other.identity);
  }
}
