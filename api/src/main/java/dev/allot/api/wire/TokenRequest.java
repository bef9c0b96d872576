package dev.allot.api.wire;

/** The body of {@code POST /tokens}. */
public record TokenRequest(Role role) {}
