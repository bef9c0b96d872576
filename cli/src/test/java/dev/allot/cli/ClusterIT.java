package dev.allot.cli;

import dev.allot.cli.testbed.Drill;
import dev.allot.cli.testbed.Enclosure;
import dev.allot.server.PrivatePostgres;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Three servers and three nodes on a network of their own. {@link Drill} has the story. */
class ClusterIT {
  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void workIsNeitherLostNorRepeatedWhileServersDatabaseAndNetworkFail()
      throws IOException, InterruptedException {
    Enclosure.assumeAvailable();
    PrivatePostgres.assumeInstalled();
    Enclosure.run(Drill.class, Duration.ofMinutes(20));
  }
}
