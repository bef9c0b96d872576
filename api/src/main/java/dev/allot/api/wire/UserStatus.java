package dev.allot.api.wire;

import java.util.List;
import java.util.Map;

/**
 * A user.
 *
 * @param name also that of the system account under which their jobs run
 * @param root whether their jobs may run where that account has uid 0
 * @param limits those in force; one that is absent is unlimited
 */
public record UserStatus(
    String name, Role role, List<String> groups, boolean root, Map<UserLimit, Integer> limits) {}
