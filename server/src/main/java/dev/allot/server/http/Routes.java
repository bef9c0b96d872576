package dev.allot.server.http;

import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Everything that the server answers. Each part of it adds its own routes before it listens. */
public final class Routes {
  public static final String API = "/api/v1";

  /** Answers a call, or throws an {@link ApiError}. */
  public interface Action {
    void answer(Call call) throws IOException, InterruptedException;
  }

  /**
   * One method on one path.
   *
   * @param parameters all that its query may have
   */
  public record Route(
      HandlerType method, String path, Audience audience, List<String> parameters, Action action) {}

  private final List<Route> all = new ArrayList<>();

  public void get(Audience audience, String path, Action action, String... parameters) {
    add(audience, HandlerType.GET, path, action, parameters);
  }

  public void add(
      Audience audience, HandlerType method, String path, Action action, String... parameters) {
    all.add(new Route(method, path, audience, List.of(parameters), action));
  }

  public List<Route> all() {
    return List.copyOf(all);
  }
}
