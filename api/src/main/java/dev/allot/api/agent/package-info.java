/**
 * What a server and its agents say to each other, over one WebSocket that the agent dials at {@link
 * dev.allot.api.agent.Protocol#PATH} with a bearer token. Each text message is a JSON array of
 * {@link dev.allot.api.agent.ToServer} or {@link dev.allot.api.agent.ToAgent} messages.
 *
 * <h2>Convergence</h2>
 *
 * A connection delivers in order until it breaks, and what was in flight is then lost. Neither side
 * tracks what got through: on every connection both say everything again, and all of it is
 * idempotent.
 *
 * <ol>
 *   <li>The agent sends {@code Hello}, with every attempt whose exit is not yet acknowledged.
 *   <li>The server sends {@code Refused} and closes if the version differs, if the agent belongs to
 *       another cluster, if its token is not good for the node, or if the node's name is bound to
 *       another agent that is connected or has unfinished attempts. Otherwise it commits the
 *       binding, drops any earlier connection of that node, and sends {@code Welcome}.
 *   <li>An attempt that the hello lists and the server does not hold on that node is a stray, and
 *       gets {@code Stop} with no grace. For each unfinished attempt on the node the server sends
 *       {@code Stop} if it is being stopped, else {@code Run} unless the hello lists it. Later
 *       decisions follow as they are committed, but no {@code Run} until every stray has exited.
 *   <li>After {@code Welcome} the agent sends, for each unacknowledged attempt and in this order,
 *       its {@code MasterPort} and {@code Ports}, its last {@code Checkpointed}, and {@code Health}
 *       or {@code Exited}, as far as it has them. Later ones follow as they happen. The server
 *       ignores those about attempts that are not on the agent's node.
 *   <li>The server answers every {@code Exited} with {@code Acknowledged} once it is committed,
 *       also if it knew already or does not know the attempt.
 * </ol>
 *
 * <p>The agent records an attempt before it launches it, and launches no recorded attempt again. A
 * {@code Stop} for an attempt that it never saw is recorded too, and answered with an exit that has
 * no code and {@code afterSignal} set.
 *
 * <h2>Gangs</h2>
 *
 * Only task 0's node knows which of its ports are free. The server sends task 0's {@code Run}
 * first, with no port. The agent picks and records one, launches, and reports {@code MasterPort}.
 * The server stores it no later than task 0's exit, and then sends the other members their {@code
 * Run}.
 *
 * <h2>Storage</h2>
 *
 * After {@code Welcome} the agent sends each {@code Provider} and its unacknowledged {@code
 * OperationEnded}, and the provider again whenever its readiness, version, pools or disks change.
 * The server commits an operation before it sends {@code Apply}, and sends {@code Reconcile} for
 * those of earlier connections that the first state does not list. It answers every {@code
 * OperationEnded} with {@code StatusAcknowledged} once that is committed, also if it does not know
 * the operation, and never sends an acknowledged id again.
 *
 * <h2>Liveness</h2>
 *
 * The agent sends {@code Heartbeat} at the interval that {@code Welcome} names, and the server
 * answers each. Either side closes a connection that was silent for {@link
 * dev.allot.api.agent.Protocol#MISSED_HEARTBEATS} intervals.
 */
package dev.allot.api.agent;
