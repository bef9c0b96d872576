/**
 * A user's conversation with a process in a task. The supervisor holds all of its state, and the
 * server and the agent only pass calls on, so it outlives a restart of either. Each direction has
 * one bounded piece in flight, and every call is safe to repeat.
 *
 * <p>The supervisor carries a copy of this package, so it may run on nothing but the JDK.
 */
package dev.allot.api.terminal;
