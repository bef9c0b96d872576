package dev.allot.server.leader;

import dev.allot.server.store.Replica;
import dev.allot.server.store.Tenure;
import java.util.concurrent.CompletableFuture;

/** What a server runs while it leads. */
public interface Reign extends AutoCloseable {
  /** Starts one from a replica that has caught up. */
  interface Beginning {
    Reign begin(Tenure tenure, Replica replica);
  }

  Standing.Leading standing();

  /** Completes exceptionally if it cannot go on. */
  CompletableFuture<Void> stopped();

  @Override
  void close();
}
