package dev.allot.agent;

import dev.allot.core.node.NodeSpec;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How an agent is set up.
 *
 * @param data a directory of its own, which is made if need be and kept private
 * @param address where other nodes reach this one; null for the local address that leads to the
 *     server
 */
public record AgentConfig(Path data, NodeSpec node, @Nullable String address) {}
