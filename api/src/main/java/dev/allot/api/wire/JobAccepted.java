package dev.allot.api.wire;

import java.util.List;

/**
 * 201 to {@code POST /jobs}, whose body is a job file in JSON or YAML. A repeat with the same
 * {@code Idempotency-Key} header and body gets the same id. With {@code ?dry_run=true} the reply is
 * a {@link Forecast} instead.
 */
public record JobAccepted(String id, List<String> warnings) {}
