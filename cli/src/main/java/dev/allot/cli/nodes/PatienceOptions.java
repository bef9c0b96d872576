package dev.allot.cli.nodes;

import dev.allot.api.format.Value;
import dev.allot.core.Millis;
import dev.allot.server.nodes.Patience;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The server's options on silent nodes. */
public final class PatienceOptions {
  /** An agent may wait 3 seconds before it dials again. */
  private static final long SHORTEST = 5 * Millis.SECOND;

  @Option(
      names = "--lost-after",
      paramLabel = "TIME",
      description = "How long a node may be unreachable before it is lost, or never (default: 5m).")
  private @Nullable String lostAfter;

  @Option(
      names = "--max-silent",
      paramLabel = "PART",
      description =
          "No node is taken for lost while more than this part of them is unreachable (default:"
              + " a third); 1 never waits.")
  private @Nullable String mostSilent;

  public Patience patience() {
    return new Patience(
        lostAfter == null
            ? Patience.DEFAULT.lostAfter()
            : lostAfter(Value.of("--lost-after", lostAfter)),
        mostSilent == null
            ? Patience.DEFAULT.mostSilent()
            : Value.of("--max-silent", mostSilent).number(0, 1));
  }

  private static long lostAfter(Value value) {
    long millis = value.durationOrNever();
    if (millis < SHORTEST) {
      throw value.error(
          "must be at least " + Millis.format(SHORTEST) + ", so that an agent can reconnect");
    }
    return millis;
  }
}
