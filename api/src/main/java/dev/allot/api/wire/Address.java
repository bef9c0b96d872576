package dev.allot.api.wire;

/**
 * Where one port of a running task is reached.
 *
 * @param host the address of its node
 * @param name the port's name
 * @param healthy as its node last said; a batch job's task is until it is told to stop
 */
public record Address(
    String job,
    int task,
    int attempt,
    String node,
    String name,
    String host,
    int port,
    boolean healthy) {
  /** As in a URL, so with brackets around an IPv6 address. */
  public String hostAndPort() {
    return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
  }
}
