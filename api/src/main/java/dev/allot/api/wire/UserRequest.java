package dev.allot.api.wire;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /users} and, without a name, of {@code POST /users/NAME}. What is null
 * stays as it is.
 *
 * @param limits each a number, {@code default} or {@code unlimited}
 */
public record UserRequest(
    @Nullable String name,
    @Nullable Role role,
    @Nullable List<String> groups,
    @Nullable Boolean root,
    @Nullable Map<String, String> limits) {}
