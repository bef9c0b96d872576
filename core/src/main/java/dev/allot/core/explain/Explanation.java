package dev.allot.core.explain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a job's next waiting task has not started. All lists are empty if none waits.
 *
 * @param blockers what keeps it out of free room
 * @param preemption why taking room does not help, or has not yet
 * @param remedies sentences on what would unblock it
 * @param expectedStart when it should start, if that is known
 */
public record Explanation(
    List<Finding> blockers,
    List<Finding> preemption,
    List<String> remedies,
    @Nullable Long expectedStart) {}
