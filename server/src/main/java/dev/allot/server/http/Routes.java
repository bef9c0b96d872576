package dev.allot.server.http;

import dev.allot.api.wire.Role;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
   * @param role the one role that may use it besides an admin, or null if it needs no token
   * @param parameters all that its query may have
   */
  public record Route(
      HandlerType method,
      String path,
      @Nullable Role role,
      List<String> parameters,
      Action action) {
    public boolean open() {
      return role == null;
    }
  }

  private final List<Route> all = new ArrayList<>();

  public void get(String path, Action action, String... parameters) {
    add(HandlerType.GET, path, action, parameters);
  }

  public void add(HandlerType method, String path, Action action, String... parameters) {
    all.add(new Route(method, path, Role.ADMIN, List.of(parameters), action));
  }

  /** A GET that a viewer may use too. */
  public void metrics(String path, Action action, String... parameters) {
    all.add(new Route(HandlerType.GET, path, Role.VIEWER, List.of(parameters), action));
  }

  /** A GET that needs no token. */
  public void open(String path, Action action) {
    all.add(new Route(HandlerType.GET, path, null, List.of(), action));
  }

  public List<Route> all() {
    return List.copyOf(all);
  }
}
