package dev.allot.core.event;

import dev.allot.core.resource.Resources;

/** A queue's use against its entitlements, just before a plan. */
public record Standing(String queue, Resources use, Resources guarantee, Resources fairShare) {}
