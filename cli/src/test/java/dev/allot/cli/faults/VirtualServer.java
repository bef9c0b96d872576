package dev.allot.cli.faults;

import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A server that stands by, and leads whenever it can get the lease. */
final class VirtualServer extends Party {
  private static final long TICK_MILLIS = 1500;

  private final VirtualStore store;
  private final Set<Connection> connections = new LinkedHashSet<>();
  private VirtualStore.Follower standby;
  private Leadership leadership;

  VirtualServer(World world, VirtualStore store) {
    super(world);
    this.store = store;
  }

  /** Null unless it believes that it leads. */
  Leadership leadership() {
    return leadership;
  }

  boolean reachesStore() {
    return store.isUp() && world.now() >= cutOffUntil();
  }

  void crash() {
    kill();
    world.after(world.outage(), this::start);
  }

  @Override
  void started() {
    every(TICK_MILLIS + world.between(0, 99), this::tick);
    every(
        Protocol.HEARTBEAT_MILLIS,
        () ->
            List.copyOf(connections).stream()
                .filter(it -> it.up.isSilent())
                .forEach(Connection::close));
  }

  @Override
  void died() {
    standby = null;
    stepDown();
  }

  void stepDown() {
    leadership = null;
    List.copyOf(connections).forEach(Connection::close);
  }

  void receive(Connection from, ToServer message) {
    if (leadership == null || from.isClosing()) {
      from.close();
      return;
    }
    switch (message) {
      case ToServer.Hello hello -> {
        connections.add(from);
        leadership.post((fleet, _) -> fleet.greeted(from, hello));
      }
      case ToServer.OfAttempt report -> leadership.post((fleet, _) -> fleet.reported(from, report));
      case ToServer.Unfit unfit ->
          leadership.post((fleet, _) -> fleet.foundUnfit(from, unfit.reason()));
      case ToServer.Heartbeat _ -> from.add(new ToAgent.Heartbeat());
      default -> throw new AssertionError(message);
    }
  }

  void closed(Connection connection) {
    if (connections.remove(connection) && leadership != null) {
      leadership.post((fleet, turn) -> fleet.disconnected(turn, connection));
    }
  }

  private void tick() {
    if (leadership != null) {
      leadership.renew();
    } else if (reachesStore()) {
      standby = standby == null ? store.follow() : standby;
      standby.catchUp();
      long epoch = store.acquire();
      if (epoch != 0) {
        leadership = new Leadership(this, store, epoch, standby.takeOver());
        standby = null;
      }
    }
  }
}
