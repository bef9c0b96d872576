package dev.allot.api.wire;

import java.util.List;

/** Tokens, oldest first: those that are good, or those that a request has just revoked. */
public record TokenList(List<TokenStatus> tokens) {}
