package dev.allot.server.storage;

import dev.allot.api.agent.Operation;
import org.jspecify.annotations.Nullable;

/** The order of operations: three make a volume, and three undo them in reverse. */
final class Steps {
  private Steps() {}

  /** Null after the last step of either direction. */
  static Operation.@Nullable Type after(Operation.Type step, boolean block) {
    return switch (step) {
      case RESERVE -> block ? Operation.Type.CREATE_BLOCK : Operation.Type.CREATE_VOLUME;
      case CREATE_VOLUME, CREATE_BLOCK -> Operation.Type.CREATE;
      case DESTROY -> block ? Operation.Type.DESTROY_BLOCK : Operation.Type.DESTROY_VOLUME;
      case DESTROY_VOLUME, DESTROY_BLOCK -> Operation.Type.UNRESERVE;
      case CREATE, UNRESERVE -> null;
    };
  }

  /** Where the way back begins, whether or not the step took effect. */
  static Operation.Type undoing(Operation.Type step) {
    return switch (step) {
      case RESERVE, UNRESERVE -> Operation.Type.UNRESERVE;
      case CREATE_VOLUME, DESTROY_VOLUME -> Operation.Type.DESTROY_VOLUME;
      case CREATE_BLOCK, DESTROY_BLOCK -> Operation.Type.DESTROY_BLOCK;
      case CREATE, DESTROY -> Operation.Type.DESTROY;
    };
  }

  static boolean undoes(Operation.Type step) {
    return undoing(step) == step;
  }
}
