package dev.allot.server.storage;

import dev.allot.api.agent.Operation.Type;
import org.jspecify.annotations.Nullable;

/** The order of operations: three make a volume, and three undo them in reverse. */
final class Steps {
  private Steps() {}

  /** Null after the last step of either direction. */
  static @Nullable Type after(Type step, boolean block) {
    return switch (step) {
      case RESERVE -> block ? Type.CREATE_BLOCK : Type.CREATE_VOLUME;
      case CREATE_VOLUME, CREATE_BLOCK -> Type.CREATE;
      case DESTROY -> block ? Type.DESTROY_BLOCK : Type.DESTROY_VOLUME;
      case DESTROY_VOLUME, DESTROY_BLOCK -> Type.UNRESERVE;
      case CREATE, UNRESERVE -> null;
    };
  }

  /** Where the way back begins, whether or not the step took effect. */
  static Type undoing(Type step) {
    return switch (step) {
      case RESERVE, UNRESERVE -> Type.UNRESERVE;
      case CREATE_VOLUME, DESTROY_VOLUME -> Type.DESTROY_VOLUME;
      case CREATE_BLOCK, DESTROY_BLOCK -> Type.DESTROY_BLOCK;
      case CREATE, DESTROY -> Type.DESTROY;
    };
  }

  static boolean undoes(Type step) {
    return undoing(step) == step;
  }
}
