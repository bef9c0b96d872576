package dev.allot.agent.supervisor;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Chooses the port on which a gang's task 0 will listen. */
final class MasterPorts {
  // Below the ports that Linux gives to outgoing connections, one of which could otherwise take
  // this one before the task binds it, and below torchrun's defaults and Kubernetes's node ports.
  private static final int FIRST = 20_000;
  private static final int COUNT = 9_000;

  private MasterPorts() {}

  /** A port that nothing is bound to and that no other gang was given, or 0 if there is none. */
  static int choose(Collection<Entry> attempts) {
    Set<Integer> given = new HashSet<>();
    attempts.forEach(entry -> given.add(entry.port()));
    int start = ThreadLocalRandom.current().nextInt(COUNT);
    for (int i = 0; i < COUNT; i++) {
      int port = FIRST + (start + i) % COUNT;
      if (!given.contains(port) && isFree(port)) {
        return port;
      }
    }
    return 0;
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.setReuseAddress(false);
      socket.bind(new InetSocketAddress(port));
      return true;
    } catch (IOException inUse) {
      return false;
    }
  }
}
