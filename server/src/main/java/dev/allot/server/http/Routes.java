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
   * @param open whether it is served without a token
   * @param parameters all that its query may have
   */
  public record Route(
      HandlerType method, String path, boolean open, List<String> parameters, Action action) {}

  private final List<Route> all = new ArrayList<>();

  public void get(String path, Action action, String... parameters) {
    add(HandlerType.GET, path, action, parameters);
  }

  public void add(HandlerType method, String path, Action action, String... parameters) {
    all.add(new Route(method, path, false, List.of(parameters), action));
  }

  /** A GET that needs no token. */
  public void open(String path, Action action) {
    all.add(new Route(HandlerType.GET, path, true, List.of(), action));
  }

  public List<Route> all() {
    return List.copyOf(all);
  }
}
