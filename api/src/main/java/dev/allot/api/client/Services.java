package dev.allot.api.client;

import dev.allot.api.wire.AddressList;
import dev.allot.api.wire.Json;
import dev.allot.api.wire.Scaled;
import java.util.Map;

/** The calls that scale services and find their tasks. */
public final class Services {
  private final Client client;

  public Services(Client client) {
    this.client = client;
  }

  public Scaled scale(String job, int count) {
    byte[] body = Json.bytes(Map.of("count", count));
    return client.http.call(
        "POST", "/jobs/" + Query.encode(job) + "/scale", Map.of(), body, Scaled.class);
  }

  public AddressList addressesOf(String job, Query query) {
    return get("/jobs/" + Query.encode(job) + "/addresses" + query);
  }

  public AddressList addressesNamed(String name, Query query) {
    return get("/addresses" + query.with("name", name));
  }

  private AddressList get(String path) {
    return client.http.call("GET", path, Map.of(), null, AddressList.class);
  }
}
