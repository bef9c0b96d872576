/**
 * Control groups for tasks, in both of the kernel's versions. Each is made directly below the
 * agent's own and named after the node and the attempt, so agents share nothing, and one without
 * tasks has none. The supervisor runs from a copy of this package.
 */
package dev.allot.agent.cgroup;
