package dev.allot.server.loop;

/** The server is stopping, and took no part of the request. */
public final class Stopped extends RuntimeException {
  public Stopped() {
    super("the server is stopping", null, false, false);
  }
}
