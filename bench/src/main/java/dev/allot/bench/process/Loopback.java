package dev.allot.bench.process;

import java.util.List;
import java.util.stream.Stream;

/** A network namespace with only loopback, in which peers have fixed ports and reach nothing. */
public final class Loopback {
  // Slurm's lookups ask for a configured address family, and 127.0.0.1 alone does not count as one.
  private static final String SET_UP =
      "ip link set lo up && ip address add 127.0.0.2/8 dev lo && exec \"$@\"";

  private Loopback() {}

  /** What to put before a command to run it in a new namespace; nothing if none can be made. */
  public static List<String> prefix() {
    String unshare =
        Shell.IS_ROOT ? "unshare --net" : "unshare --net --map-current-user --keep-caps";
    if (!Shell.OWN.succeeds(unshare + " ip link set lo up")) {
      return List.of();
    }
    return Stream.concat(Stream.of(unshare.split(" ", -1)), Stream.of("sh", "-c", SET_UP, "sh"))
        .toList();
  }

  public static boolean isAllThereIs() {
    return Shell.OWN.succeeds("test \"$(ip -brief link show up | cut -d' ' -f1)\" = lo");
  }
}
