package dev.allot.cli.testbed;

import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.util.List;

/**
 * Hosts with a network namespace each, on two bridges: one for Allot, and one for the database. The
 * {@link Enclosure}'s own namespace is on both, as the users' machine and as {@code db}.
 */
public final class Wiring {
  public enum Bridge {
    FRONT("front", "192.0.2"),
    STORE("store", "198.51.100");

    private final String device;
    private final String subnet;

    Bridge(String device, String subnet) {
      this.device = device;
      this.subnet = subnet;
    }
  }

  private final Sandbox box;

  Wiring(Sandbox box, List<String> servers, List<String> nodes) throws IOException {
    Enclosure.requireInside();
    this.box = box;
    StringBuilder script = new StringBuilder("set -e\nip link set lo up\n");
    StringBuilder names =
        new StringBuilder("127.0.0.1 localhost\n" + Bridge.STORE.subnet + ".1 db\n");
    for (Bridge bridge : Bridge.values()) {
      script.append("ip link add name %s up type bridge\n".formatted(bridge.device));
      script.append("ip address add %s.1/24 dev %s\n".formatted(bridge.subnet, bridge.device));
      // Unless it is set, a bridge's hardware address changes with its ports.
      script.append("ip link set dev %1$s address 02:00:00:00:00:01\n".formatted(bridge.device));
    }
    int number = 10;
    for (List<String> hosts : List.of(servers, nodes)) {
      for (String host : hosts) {
        names.append("%s.%d %s\n".formatted(Bridge.FRONT.subnet, ++number, host));
        script.append("ip netns add %1$s\nip -n %1$s link set lo up\n".formatted(host));
        script.append(plug(host, number, Bridge.FRONT));
        if (servers.contains(host)) {
          script.append(plug(host, number, Bridge.STORE));
        }
      }
    }
    box.write("hosts", names.toString());
    box.shell(script + "mount --bind hosts /etc/hosts").exits(0);
  }

  /** Packets vanish in both directions, and neither side is told. */
  public void cut(String host, Bridge bridge) throws IOException {
    box.shell("ip link set dev %s-%s nomaster".formatted(host, bridge.device)).exits(0);
  }

  public void heal(String host, Bridge bridge) throws IOException {
    box.shell("ip link set dev %1$s-%2$s master %2$s".formatted(host, bridge.device)).exits(0);
  }

  /** Runs {@code allot} on that host, under its name. The process is Allot's own. */
  Running allot(String host, String arguments) throws IOException {
    return box.shell(
        "exec ip netns exec %1$s unshare --uts sh -c 'hostname %1$s && exec \"$ALLOT\" %2$s'"
            .formatted(host, arguments));
  }

  private static String plug(String host, int number, Bridge bridge) {
    return """
    ip link add name %1$s-%2$s up master %2$s type veth peer name %2$s netns %1$s
    ip -n %1$s address add %3$s.%4$d/24 dev %2$s
    ip -n %1$s link set dev %2$s up
    """
        .formatted(host, bridge.device, bridge.subnet, number);
  }
}
