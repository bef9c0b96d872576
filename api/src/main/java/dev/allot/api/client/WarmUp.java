package dev.allot.api.client;

import dev.allot.api.wire.Json;

/** Loads what a first request needs, for a process that has something else to do meanwhile. */
public final class WarmUp implements Runnable {
  @Override
  public void run() {
    Transport.warmUp();
    Json.warmUp();
  }
}
