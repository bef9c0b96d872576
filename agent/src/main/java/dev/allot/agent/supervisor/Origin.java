package dev.allot.agent.supervisor;

import dev.allot.agent.linux.Account;
import dev.allot.agent.linux.PrivateMount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task was started as, which {@code exec} starts further commands beside.
 *
 * @param account null for the agent's own
 */
record Origin(
    Invocation invocation,
    @Nullable Account account,
    @Nullable Container container,
    List<PrivateMount> mounts) {
  /** A further command in the same surroundings, with more variables. */
  Invocation beside(List<String> command, List<String> variables, boolean onPty) {
    return container == null
        ? invocation.beside(command, variables)
        : container.exec(command, variables, onPty);
  }
}
