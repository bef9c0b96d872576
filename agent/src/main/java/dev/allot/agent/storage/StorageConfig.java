package dev.allot.agent.storage;

import dev.allot.agent.storage.csi.CsiConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's providers.
 *
 * @param localBytes the size of the built-in provider's pool; null for half of the disk's room
 */
public record StorageConfig(@Nullable Long localBytes, List<CsiConfig> plugins) {
  public static final StorageConfig DEFAULT = new StorageConfig(null, List.of());
}
