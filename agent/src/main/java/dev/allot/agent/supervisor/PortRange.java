package dev.allot.agent.supervisor;

import dev.allot.agent.linux.KernelFile;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ports that a node gives to tasks, both ends included. */
public record PortRange(int first, int last) {
  /** Below Linux's ephemeral ports, torchrun's defaults and Kubernetes's node ports. */
  public static final PortRange DEFAULT = new PortRange(20_000, 28_999);

  private static final Pattern FORM = Pattern.compile("(\\d{1,5}) *- *(\\d{1,5})");
  private static final int LOWEST = 1024;
  private static final int HIGHEST = 65_535;

  /** Reads {@code 20000-28999}, or throws with a message for users. */
  public static PortRange parse(String text) {
    return read(text)
        .filter(
            range -> LOWEST <= range.first && range.first <= range.last && range.last <= HIGHEST)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "must be a range such as %s, within %d-%d"
                        .formatted(DEFAULT, LOWEST, HIGHEST)));
  }

  /** A sentence, if an outgoing connection could take a port before its task listens on it. */
  public Optional<String> clashWithKernel() {
    return clashWith(
        KernelFile.read("/proc/sys/net/ipv4/ip_local_port_range"),
        KernelFile.read("/proc/sys/net/ipv4/ip_local_reserved_ports"));
  }

  Optional<String> clashWith(String ephemeral, String reserved) {
    boolean isReserved =
        Pattern.compile(",")
            .splitAsStream(reserved)
            .flatMap(span -> read(span).stream())
            .anyMatch(span -> span.first <= first && last <= span.last);
    return read(String.join("-", KernelFile.words(ephemeral)))
        .filter(kernels -> !isReserved && kernels.first <= last && first <= kernels.last)
        .map(
            kernels ->
                "the ports %s overlap %s, which the kernel gives to outgoing connections; choose others, or add them to net.ipv4.ip_local_reserved_ports"
                    .formatted(this, kernels));
  }

  /**
   * So many ports that nothing is bound to and that no attempt on record has, or fewer if there are
   * no more. They are random, so that an old address seldom leads to another task.
   */
  List<Integer> choose(int count, Collection<Entry> attempts) {
    Set<Integer> given = new HashSet<>();
    attempts.forEach(entry -> entry.ports().addTo(given));
    int size = last - first + 1;
    int start = ThreadLocalRandom.current().nextInt(size);
    List<Integer> chosen = new ArrayList<>();
    for (int i = 0; i < size && chosen.size() < count; i++) {
      int port = first + (start + i) % size;
      if (!given.contains(port) && isFree(port)) {
        chosen.add(port);
      }
    }
    return chosen;
  }

  @Override
  public String toString() {
    return first + "-" + last;
  }

  private static Optional<PortRange> read(String text) {
    Matcher ends = FORM.matcher(text.strip());
    return ends.matches()
        ? Optional.of(
            new PortRange(Integer.parseInt(ends.group(1)), Integer.parseInt(ends.group(2))))
        : Optional.empty();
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
