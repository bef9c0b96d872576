/**
 * The process that owns a node's tasks: their pipes, exit codes and kill timers, and the journal.
 * It outlives the agent, which keeps no state and only translates between it and the server.
 *
 * <p>It is one thread around an event loop. It runs from a private copy of the packages that {@code
 * SupervisorJar} lists, and so may use nothing else but the JDK.
 */
package dev.allot.agent.supervisor;
