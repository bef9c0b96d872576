package dev.allot.sim.score;

import dev.allot.core.resource.ResourceSeconds;
import java.time.Duration;
import java.util.Map;

/**
 * How the jobs of one queue, or of all, fared. A wait is all the time that one task or gang spent
 * in line, after preemptions too, and up to the end of the run if it was still there.
 *
 * @param jobs those accepted
 * @param rejected jobs that quota refused
 * @param stillWaiting tasks and gangs in line at the end
 * @param meanBoundedSlowdown over finished tasks, the time from submission to end divided by the
 *     run time or 10 seconds if that is more, and at least 1; 0 if none finished
 * @param used what tasks held, lost work included
 * @param utilization that use as a part of what the nodes had over the run, by resource
 * @param preemptions attempts that ended as preempted
 */
public record Score(
    long jobs,
    long rejected,
    long stillWaiting,
    Duration meanWait,
    Duration medianWait,
    Duration p95Wait,
    Duration maxWait,
    double meanBoundedSlowdown,
    ResourceSeconds used,
    Map<String, Double> utilization,
    long preemptions,
    ResourceSeconds lostWork) {}
