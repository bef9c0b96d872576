package dev.allot.cli.faults;

import dev.allot.api.agent.Protocol;
import java.util.function.Consumer;

/**
 * One direction of a connection. It delays messages, repeats them out of order, and as TCP would,
 * delivers nothing after one that it has dropped. The receiver is not told of that.
 */
final class Wire<T> {
  private final World world;
  private final Party from;
  private final Party to;
  private final int life;
  private final Consumer<T> receiver;
  private long freeAt;
  private long lastHeard;
  private boolean broken;
  private boolean begun;

  Wire(Party from, Party to, Consumer<T> receiver) {
    this.from = from;
    this.to = to;
    this.receiver = receiver;
    world = from.world;
    life = to.life();
    lastHeard = world.now();
  }

  void send(T message) {
    Runnable arrival =
        () -> {
          lastHeard = world.now();
          receiver.accept(message);
        };
    carry(arrival);
    // A second hello or welcome on one connection is a breach of the protocol, not a repeat.
    if (begun && !broken && world.mishap(0.05)) {
      world.after(freeAt - world.now() + world.between(1, 20_000), () -> to.deliver(life, arrival));
    }
    begun = true;
  }

  void hangUp(Runnable onHangUp) {
    carry(onHangUp);
    broken = true;
  }

  /** Whether the receiver has heard nothing for so long that it gives the connection up. */
  boolean isSilent() {
    return world.now() - lastHeard > Protocol.HEARTBEAT_MILLIS * Protocol.MISSED_HEARTBEATS;
  }

  private void carry(Runnable arrival) {
    broken |= world.mishap(0.01);
    if (!broken) {
      long leaves = Math.max(world.now(), Math.max(from.cutOffUntil(), to.cutOffUntil()));
      freeAt = Math.max(freeAt, leaves + world.between(1, world.mishap(0.03) ? 8000 : 20));
      world.after(freeAt - world.now(), () -> to.deliver(life, arrival));
    }
  }
}
