/**
 * Replays other schedulers' histories. A reader turns a file into a {@link Trace}, and a {@link
 * Replay} fits it to nodes and queues as a scenario, which the simulator runs like any other.
 */
package dev.allot.sim.trace;
