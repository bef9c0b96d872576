package dev.allot.cli.faults;

import dev.allot.api.agent.ToServer;
import dev.allot.core.Millis;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's cluster: minutes of work under faults, and then calm, in which all must finish. */
final class Trial {
  private static final long STORM_MILLIS = 3 * Millis.MINUTE;
  private static final long CALM_MILLIS = Millis.HOUR;

  private final World world;
  private final Referee referee = new Referee();
  private final VirtualStore store;
  private final List<VirtualServer> servers;
  private final List<VirtualMachine> machines;
  private final Workload workload;

  private Trial(long seed, Bug bug) {
    world = new World(seed, bug);
    store = new VirtualStore(world, referee);
    servers =
        Stream.generate(() -> new VirtualServer(world, store)).limit(world.between(1, 3)).toList();
    machines =
        IntStream.range(0, world.between(3, 6))
            .mapToObj(i -> new VirtualMachine(world, "n" + i, servers, referee))
            .toList();
    workload = new Workload(world, referee, servers, machines);
  }

  /** Returns how often each kind of event was committed, or throws with the seed. */
  static Map<String, Integer> run(long seed, Bug bug) {
    try {
      return new Trial(seed, bug).play();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("seed " + seed + ": " + e, e);
    }
  }

  private Map<String, Integer> play() {
    servers.forEach(Party::start);
    machines.forEach(Party::start);
    duringStorm(world.between(8, 20), workload::submit);
    duringStorm(world.between(0, 10), workload::meddle);
    duringStorm(world.between(2, 18), this::strike);
    world.runUntil(STORM_MILLIS, () -> false);
    world.endMishaps();
    windDown();
    // A frozen leader may still hold a submission.
    world.runUntil(STORM_MILLIS + 100 * Millis.SECOND, () -> false);
    Referee.check(
        world.runUntil(STORM_MILLIS + CALM_MILLIS, this::isOver), "%s did not finish", referee);
    store.follow().takeOver();
    return referee.seen;
  }

  private boolean isOver() {
    return referee.allFinished() && machines.stream().allMatch(it -> it.disk.entries().isEmpty());
  }

  private void duringStorm(int times, Runnable action) {
    for (int i = 0; i < times; i++) {
      world.after(world.between(2000, STORM_MILLIS - 2), action);
    }
  }

  private void windDown() {
    workload.windDown();
    world.after(30 * Millis.SECOND, this::windDown);
  }

  private void strike() {
    VirtualServer server = world.pick(servers);
    VirtualMachine machine = world.pick(machines);
    long millis = world.outage();
    switch (world.between(0, 12)) {
      case 0 -> server.crash();
      case 1 -> server.pause(millis);
      case 2 -> server.cutOff(millis);
      case 3 -> store.crash(millis);
      case 4, 5 -> machine.crash(true, millis);
      case 6 -> machine.crash(false, world.between(100, 1000));
      case 7 -> machine.agent.crash(millis);
      case 8 -> machine.agent.pause(millis);
      case 9 -> machine.agent.say(new ToServer.Unfit("a test"));
      case 10 ->
          machines.stream().filter(_ -> world.chance(0.7)).forEach(it -> it.agent.cutOff(millis));
      default -> machine.agent.cutOff(world.between(20_000, 90_000));
    }
  }
}
