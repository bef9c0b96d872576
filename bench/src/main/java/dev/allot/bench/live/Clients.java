package dev.allot.bench.live;

import dev.allot.api.client.Endpoint;
import dev.allot.bench.Timings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Eight clients at once, each on a thread of its own. */
public final class Clients {
  public static final int COUNT = 8;

  private Clients() {}

  /** Returns when all are done, and throws if any failed. */
  public static void together(IntConsumer client) {
    try (ExecutorService threads = Executors.newFixedThreadPool(COUNT)) {
      IntStream.range(0, COUNT)
          .mapToObj(index -> CompletableFuture.runAsync(() -> client.accept(index), threads))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  /** Makes calls 0 to {@code calls - 1}, each as soon as its client is free. Returns their rate. */
  public static double callsPerSecond(Endpoint server, int calls, ObjIntConsumer<Connection> call) {
    AtomicInteger next = new AtomicInteger();
    double millis =
        Timings.millisOf(
            () ->
                together(
                    _ -> {
                      try (Connection connection = new Connection(server)) {
                        for (int index = next.getAndIncrement();
                            index < calls;
                            index = next.getAndIncrement()) {
                          call.accept(connection, index);
                        }
                      }
                    }));
    return 1000.0 * calls / millis;
  }
}
