package dev.allot.server.http;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.Protocol;
import dev.allot.api.client.Endpoint;
import dev.allot.server.leader.Standing;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.servlet.JavalinServlet;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands each request to the routes of the present term of leadership, or to the standby's answer.
 * Only an agent's handshake with the leader goes on down the chain, to the WebSocket.
 */
final class Dispatcher implements Filter {
  private static final String GATE = "allot.gate";
  private static final String ASIDE = "allot.aside";

  private record Term(Standing.Leading leading, Gate gate, JavalinServlet routes) {}

  private final Supplier<Standing> standing;
  private final JavalinServlet standby = servlet(Dispatcher::standAside);
  private volatile @Nullable Term term;

  Dispatcher(Supplier<Standing> standing) {
    this.standing = standing;
  }

  /** For the end of the chain, which gets the agents' handshakes. */
  static void configure(JavalinConfig config) {
    configureAny(config);
    // A server that was frozen wakes to a handshake from every agent, each long abandoned.
    config.routes.exception(
        IOException.class, (_, context) -> context.status(HttpStatus.BAD_REQUEST));
  }

  private static void configureAny(JavalinConfig config) {
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.routes.exception(ApiError.class, (error, context) -> Failures.fail(context, error));
  }

  static void admitAgent(Context context) {
    requireNonNull(context.<Gate>attribute(GATE)).admitAgent(context);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    switch (standing.get()) {
      case Standing.Aside aside -> {
        // Lets go of a term that has ended, with all that it holds in memory.
        term = null;
        request.setAttribute(ASIDE, aside);
        standby.service(request, response);
      }
      case Standing.Leading leading -> {
        Term present = termOf(leading);
        if (isHandshake((HttpServletRequest) request)) {
          request.setAttribute(GATE, present.gate());
          chain.doFilter(request, response);
        } else {
          present.routes().service(request, response);
        }
      }
    }
  }

  /** Requests that arrive together may each build one, and any of those will do. */
  private Term termOf(Standing.Leading leading) {
    Term present = term;
    if (present == null || !present.leading().equals(leading)) {
      Gate gate = new Gate(leading.tokens());
      present = new Term(leading, gate, servlet(config -> lead(config, leading.routes(), gate)));
      term = present;
    }
    return present;
  }

  private static boolean isHandshake(HttpServletRequest request) {
    return request.getRequestURI().equals(Protocol.PATH)
        && request.getHeader("Sec-WebSocket-Key") != null;
  }

  private static void lead(JavalinConfig config, Routes routes, Gate gate) {
    for (Routes.Route route : routes.all()) {
      config.routes.addHttpHandler(
          route.method(), route.path(), context -> gate.serve(route, context));
    }
    Failures.handle(config.routes, gate);
  }

  private static void standAside(JavalinConfig config) {
    config.routes.before(
        context -> {
          context.skipRemainingHandlers();
          context.header(Endpoint.STANDBY_HEADER, "true");
          requireNonNull(context.<Standing.Aside>attribute(ASIDE)).answer().handle(context);
        });
  }

  private static JavalinServlet servlet(Consumer<JavalinConfig> routes) {
    return new JavalinServlet(Javalin.create(routes.andThen(Dispatcher::configureAny)).unsafe);
  }
}
