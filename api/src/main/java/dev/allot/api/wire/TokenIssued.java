package dev.allot.api.wire;

/** 201 to {@code POST /tokens}. The server keeps only a hash, so this is the one sight of it. */
public record TokenIssued(String token, TokenStatus status) {}
