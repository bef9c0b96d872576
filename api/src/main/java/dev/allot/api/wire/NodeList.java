package dev.allot.api.wire;

import java.util.List;

/** {@code GET /nodes}. */
public record NodeList(List<NodeStatus> nodes) {}
