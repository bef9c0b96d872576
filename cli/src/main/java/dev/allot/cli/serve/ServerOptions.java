package dev.allot.cli.serve;

import dev.allot.api.format.QueueFile;
import dev.allot.api.format.Value;
import dev.allot.api.tls.Credentials;
import dev.allot.api.tls.Hosts;
import dev.allot.api.tls.Network;
import dev.allot.cli.connect.Addresses;
import dev.allot.cli.connect.Caller;
import dev.allot.cli.nodes.PatienceOptions;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.InputFile;
import dev.allot.cli.terminal.Table;
import dev.allot.server.Retention;
import dev.allot.server.ServerConfig;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code up} and {@code server} share. */
final class ServerOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where state is kept (default: ~/.local/state/allot/data).")
  private @Nullable Path data;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port (default: 7470); 0 takes a free one.")
  private String port = String.valueOf(Addresses.DEFAULT_PORT);

  @Option(
      names = "--advertise",
      paramLabel = "URL",
      description =
          "Where clients, agents and other servers reach this one (default: the address that it"
              + " listens on).")
  private @Nullable String advertise;

  @Mixin private final NetworkOptions networkOptions = new NetworkOptions();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A queue file to replace the stored queues. Without it they stay as they were.")
  private @Nullable Path config;

  @Option(
      names = "--retention",
      paramLabel = "DURATION",
      description = "How long finished jobs, events and preemptions are kept (default: 30d).")
  private @Nullable String retention;

  @Mixin private final PatienceOptions patience = new PatienceOptions();

  Path data() {
    return (data == null ? Caller.stateDirectory().resolve("data") : data).toAbsolutePath();
  }

  /** Where the queues in force came from. */
  String queueSource() {
    return config == null ? "as stored; --config or 'allot apply' replaces them" : "from " + config;
  }

  /**
   * Adds what others need in order to trust a server at this URL, if it has TLS. Where it may have
   * {@code peers}, an agent that knew only this one would be lost with it.
   */
  void addTrust(Table table, URI url, boolean peers) {
    if (Hosts.usesTls(url)) {
      table.row("  Root", data().resolve(Credentials.ROOT_FILE) + ", for curl and browsers");
      String servers = url + (peers ? ",OTHER_SERVERS" : "");
      table.row("  Join", "allot agent --server " + servers + " --token-file FILE");
    }
  }

  private Retention retention() {
    Retention usual = Retention.DEFAULT;
    if (retention == null) {
      return usual;
    }
    Duration age = Duration.ofMillis(Value.of("--retention", retention).duration());
    if (age.toMinutes() < 1) {
      throw Failure.badInput("--retention: at least 1m, so that a job's end can still be read");
    }
    return new Retention(age, usual.jobs(), usual.events(), usual.preemptions());
  }

  private Network network() {
    if (advertise == null) {
      return networkOptions.network(null);
    }
    URI url = Addresses.url("--advertise", advertise, 0);
    if (!url.getRawPath().isEmpty()
        || Hosts.literal(url.getHost()).filter(InetAddress::isAnyLocalAddress).isPresent()) {
      throw Failure.badInput(
          "--advertise: expected a URL that others can reach, as https://HOST:PORT");
    }
    return networkOptions.network(url);
  }

  /** Starts something with these settings; if it refuses the queues, the error has their line. */
  <T> T start(Function<ServerConfig, T> starter) {
    ServerConfig settings =
        ServerConfig.of(data(), Value.of("--port", port).integer(0, 65535))
            .withPatience(patience.patience())
            .withRetention(retention())
            .on(network());
    if (config == null) {
      return starter.apply(settings);
    }
    InputFile input = InputFile.read(config, QueueFile.MAX_BYTES);
    return input.checked(() -> starter.apply(settings.withQueues(QueueFile.read(input.content()))));
  }
}
