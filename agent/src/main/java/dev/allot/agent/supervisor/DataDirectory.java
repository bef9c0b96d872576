package dev.allot.agent.supervisor;

import dev.allot.core.job.AttemptId;
import java.nio.file.Path;

/** Where an agent keeps what. */
public record DataDirectory(Path root) {
  /** Relative to the root, because the address of a socket has room for only 107 bytes. */
  public static final String SOCKET = "supervisor.socket";

  public static final String TAIL_SUFFIX = ".tail";

  /** For example {@code 12.0.1}. */
  public static String name(AttemptId attempt) {
    return attempt.job() + "." + attempt.task() + "." + attempt.attempt();
  }

  public Path journal() {
    return root.resolve("journal");
  }

  public Path logs() {
    return root.resolve("logs");
  }

  /** The head of a log. It exists from before the launch, even if it stays empty. */
  public Path log(AttemptId attempt) {
    return logs().resolve(name(attempt));
  }

  /** The directory of a long log's later segments. */
  public Path logTail(AttemptId attempt) {
    return logs().resolve(name(attempt) + TAIL_SUFFIX);
  }

  public Path logSegment(AttemptId attempt, long segment) {
    return segment == 0 ? log(attempt) : logTail(attempt).resolve(Long.toString(segment));
  }

  public Path scratch() {
    return root.resolve("scratch");
  }

  public Path scratch(AttemptId attempt) {
    return scratch().resolve(name(attempt));
  }

  public Path checkpoints() {
    return root.resolve("checkpoints");
  }

  public Path checkpoint(AttemptId attempt) {
    return checkpoints().resolve(name(attempt));
  }
}
