package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinTest {
  private TestNode node;

  @BeforeEach
  void makeNodeWithAPathTooLongForASocket(@TempDir Path directory) throws IOException {
    node = new TestNode(Files.createDirectory(directory.resolve("long name ".repeat(20))));
  }

  @AfterEach
  void closeNode() throws IOException {
    node.close();
  }

  @Test
  void aDataDirectoryIsPrivateAndServesOneAgent() throws IOException {
    ToServer.Hello hello = node.start();

    assertThat(hello.address()).isEqualTo("127.0.0.1");
    assertThat(hello.cluster()).isNull();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(node.data)))
        .isEqualTo("rwx------");
    assertThatThrownBy(node::open).hasMessage("another agent is using " + node.data);
    assertThat(node.exit(node.run("true")).code()).isZero();
  }

  @Test
  void aDirectoryThatHoldsOtherThingsIsRefused() throws IOException {
    Files.createDirectories(node.data.resolve("checkpoints/model"));

    assertThatThrownBy(node::open).hasMessageContaining("holds other files");
    assertThat(node.data.toFile().list()).containsOnly("checkpoints");
  }

  @Test
  void aBadTokenIsToldToTheOperator() throws IOException {
    Agent agent = node.open();
    agent.join(List.of(node.server.url()), "wrong");

    assertThatThrownBy(agent::awaitJoined).hasMessageContaining("token");
  }

  @Test
  void anAgentKeepsToItsClusterAndItsLatestEpoch() throws IOException {
    node.server.greeting = new ToAgent.Welcome("cluster", 5, 60_000);
    node.start();
    node.exit(node.run("true"));

    assertRefused(new ToAgent.Welcome("other", 5, 60_000), "another cluster");
    assertRefused(new ToAgent.Welcome("cluster", 4, 60_000), "epoch");
    assertRefused(new ToAgent.Refused("the name is taken"), "the name is taken");
  }

  @Test
  void aSilentServerIsLeftAndTheNextOneTried() throws Exception {
    node.server.greeting = new ToAgent.Welcome("cluster", 1, 20);
    node.server.answersHeartbeats = false;
    Agent agent = node.open();
    agent.join(
        List.of(URI.create(node.server.url() + "/wrong"), node.server.url()), FakeServer.TOKEN);
    agent.awaitJoined();

    assertThat(node.server.take(ToServer.Hello.class).cluster()).isNull();
    assertThat(node.server.take(ToServer.Hello.class).cluster()).isEqualTo("cluster");
  }

  @Test
  void theMachineHasANameProcessorsAndMemory() {
    assertThat(Machine.name()).isNotBlank();
    assertThat(Machine.resources().get(Resources.CPU))
        .isEqualTo(1000L * Runtime.getRuntime().availableProcessors());
    assertThat(Machine.resources().get(Resources.MEMORY)).isGreaterThan(64 << 20);
  }

  private void assertRefused(ToAgent greeting, String reason) throws IOException {
    node.stopAgent();
    node.server.greeting = greeting;
    Agent agent = node.open();
    agent.join(List.of(node.server.url()), FakeServer.TOKEN);

    assertThatThrownBy(agent::awaitJoined).hasMessageContaining(reason);
  }
}
