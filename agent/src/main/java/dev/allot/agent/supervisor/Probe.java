package dev.allot.agent.supervisor;

import java.util.Optional;
import java.util.function.Consumer;

/** One way of asking a task whether it works. */
interface Probe {
  /**
   * Begins one check without waiting for it, and returns what gives it up. The verdict is why it
   * failed, if it did. It comes on the loop's thread after this has returned, possibly even if the
   * check was given up.
   */
  Runnable start(Consumer<Optional<String>> verdict);
}
