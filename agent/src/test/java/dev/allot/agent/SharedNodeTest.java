package dev.allot.agent;

import dev.allot.api.agent.ToServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** For tests that crash nothing, and so can share one node. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedNodeTest {
  TestNode node;
  ToServer.Hello hello;

  void configure(TestNode unstarted) throws IOException {}

  @BeforeAll
  void startNode(@TempDir Path directory) throws IOException {
    node = new TestNode(directory);
    configure(node);
    hello = node.start();
  }

  @BeforeEach
  void resetGo() throws IOException {
    Files.deleteIfExists(node.work.resolve("go"));
  }

  @AfterAll
  void stopNode() throws IOException {
    node.close();
  }
}
