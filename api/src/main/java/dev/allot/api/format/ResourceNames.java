package dev.allot.api.format;

import dev.allot.core.resource.Resources;
import dev.allot.core.text.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Operators may add any resource, so a misspelt built-in one would be a job that waits for ever or
 * a limit that binds nothing. Near misses are therefore refused.
 */
final class ResourceNames {
  static final int MAX_NAMES = 16;

  private static final List<String> BUILT_IN =
      List.of(Resources.CPU, Resources.MEMORY, Resources.GPU, Resources.DISK);
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_.-]{0,62}");

  private ResourceNames() {}

  static void check(String name, Value amount) {
    if (BUILT_IN.contains(name)) {
      return;
    }
    Optional<String> meant = builtInLike(name);
    if (meant.isPresent()) {
      throw amount.error("unknown resource; did you mean '" + meant.get() + "'?");
    } else if (name.contains(":") || name.contains("=")) {
      throw amount.error("write a colon and a space between a resource and its amount");
    } else if (!NAME.matcher(name).matches()) {
      throw amount.error(
          "a resource's name is a lower-case letter and up to 62 more letters, digits, '_', '.' or"
              + " '-'");
    }
  }

  static Optional<String> builtInLike(String name) {
    // The short names are listed, because tpu and npu are as near to cpu as any typo is.
    return switch (name.strip().toLowerCase(Locale.ROOT)) {
      case "cpu",
          "cpus",
          "cup",
          "cpuu",
          "core",
          "cores",
          "vcore",
          "vcores",
          "vcpu",
          "vcpus",
          "ncpus" ->
          Optional.of(Resources.CPU);
      case "gpu", "gpus", "gup", "gpuu", "ngpus", "nvidia.com/gpu" -> Optional.of(Resources.GPU);
      case "mem", "ram", "mem_mb", "memory_mb", "memory-mb", "memory_gb" ->
          Optional.of(Resources.MEMORY);
      default -> Suggestions.nearest(name, List.of(Resources.MEMORY, Resources.DISK));
    };
  }
}
