package dev.allot.api.wire;

/** The reply to {@code POST /jobs/ID/scale}: the service's count before and after. */
public record Scaled(String id, int previous, int count) {}
