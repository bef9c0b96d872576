package dev.allot.sim.trace;

import static java.util.Objects.requireNonNull;

/** Leaves the present row out. The reason quotes nothing from it, so that like rows add up. */
final class Skip extends RuntimeException {
  Skip(String reason) {
    super(reason, null, false, false);
  }

  String reason() {
    return requireNonNull(getMessage());
  }
}
