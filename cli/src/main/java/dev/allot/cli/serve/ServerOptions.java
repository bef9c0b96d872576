package dev.allot.cli.serve;

import dev.allot.api.format.QueueFile;
import dev.allot.api.format.Value;
import dev.allot.cli.connect.Caller;
import dev.allot.cli.terminal.InputFile;
import dev.allot.server.ServerConfig;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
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
      description = "On 127.0.0.1 (default: 7470); 0 takes a free one.")
  private String port = "7470";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A queue file to replace the stored queues. Without it they stay as they were.")
  private @Nullable Path config;

  @Option(
      names = "--store",
      paramLabel = "URL",
      description =
          "A PostgreSQL database that several servers can share, as jdbc:postgresql://HOST/NAME"
              + " (default: SQLite in the data directory).")
  private @Nullable String store;

  Path data() {
    return (data == null ? Caller.stateDirectory().resolve("data") : data).toAbsolutePath();
  }

  /** Where the queues in force came from. */
  String queueSource() {
    return config == null ? "as stored; --config or 'allot apply' replaces them" : "from " + config;
  }

  /** Starts something with these settings; if it refuses the queues, the error has their line. */
  <T> T start(Function<ServerConfig, T> starter) {
    ServerConfig settings =
        ServerConfig.of(data(), Value.of("--port", port).integer(0, 65535)).withStore(store);
    if (config == null) {
      return starter.apply(settings);
    }
    InputFile input = InputFile.read(config, QueueFile.MAX_BYTES);
    return input.checked(() -> starter.apply(settings.withQueues(QueueFile.read(input.content()))));
  }
}
