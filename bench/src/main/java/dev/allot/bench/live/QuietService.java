package dev.allot.bench.live;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/** The service of {@link LendingBenchmark}: it answers each byte after a fixed amount of work. */
final class QuietService {
  private static final int STEPS = 500_000;

  private QuietService() {}

  /** Dials the benchmark at the given port of this machine. */
  public static void main(String[] args) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]))) {
      socket.setTcpNoDelay(true);
      for (int request; (request = socket.getInputStream().read()) >= 0; ) {
        socket.getOutputStream().write(work(request));
      }
    }
  }

  private static int work(int seed) {
    long state = seed + 1L;
    for (int i = 0; i < STEPS; i++) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
    }
    return (int) state;
  }
}
