package dev.allot.api.terminal;

import org.jspecify.annotations.Nullable;

/**
 * A terminal after a call. Only the answer to a read has output or an exit code.
 *
 * @param attempt the one that it belongs to, which later calls should name
 * @param taken how many bytes of input it has taken in all
 * @param next the piece of output to ask for next
 * @param stdout everything from a pseudo-terminal
 * @param exitCode set once the command has ended and no output follows
 */
@SuppressWarnings("ArrayRecordComponent") // Handed on once; never compared, and never shown.
public record TerminalState(
    int attempt, long taken, long next, byte[] stdout, byte[] stderr, @Nullable Integer exitCode) {}
