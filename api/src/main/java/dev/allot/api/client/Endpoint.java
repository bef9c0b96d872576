package dev.allot.api.client;

import java.net.URI;

/** A server and the token for it. {@code url} has no trailing slash. */
public record Endpoint(URI url, String token) {
  @Override
  public String toString() {
    return url.toString();
  }
}
