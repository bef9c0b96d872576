/**
 * What the HTTP API replies. Each record names its routes, all under {@code /api/v1}.
 *
 * <p>In JSON, names are snake_case, enums lower case and nulls left out. Ids are strings. Instants
 * are seconds since the epoch and durations are seconds. Amounts are cores, devices and bytes.
 *
 * <p>A stream is one JSON object a line. While it has nothing to say it sends blank lines, which a
 * reader skips.
 */
package dev.allot.api.wire;
