package dev.allot.api.wire;

import java.util.List;

/**
 * {@code GET /events}, oldest first: the latest {@code limit} events (100, at most 1,000), or with
 * {@code after=SEQ} the first ones after that, from {@code after=0}. {@code job} keeps one job's.
 *
 * <p>{@code GET /events/watch} streams {@link EventLine}s without end: those after {@code after},
 * or else those from now on. It takes {@code job} too.
 *
 * @param last the {@code after} with which to go on, by page or stream
 * @param more whether later events exist already
 */
public record EventPage(List<EventLine> events, long last, boolean more) {}
