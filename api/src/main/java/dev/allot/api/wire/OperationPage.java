package dev.allot.api.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /operations}, newest first. Parameters: {@code volume}, {@code node}, {@code state}
 * (several, with commas), {@code limit} and {@code cursor}.
 */
public record OperationPage(List<StorageOperation> operations, @Nullable String next) {}
