package dev.allot.api.wire;

import java.util.List;

/**
 * 200 to {@code PUT /queues}, whose body is a queue file in JSON or YAML. Parameters: {@code
 * force}, and {@code dry_run}, with which the reply is a {@link Forecast} instead. {@code GET
 * /queues/config} gives the file back as JSON.
 */
public record QueuesApplied(List<String> warnings) {}
