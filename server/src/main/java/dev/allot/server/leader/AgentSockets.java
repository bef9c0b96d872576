package dev.allot.server.leader;

import io.javalin.websocket.WsCloseHandler;
import io.javalin.websocket.WsConfig;
import io.javalin.websocket.WsConnectHandler;
import io.javalin.websocket.WsContext;
import io.javalin.websocket.WsErrorHandler;
import io.javalin.websocket.WsMessageHandler;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.jetty.websocket.api.Session;
import org.jspecify.annotations.Nullable;

/** Ties each agent's socket to the term in which it was opened, and hangs up when that ends. */
public final class AgentSockets {
  /** Keeps what a term would have configured on the port itself. */
  private static final class Handlers extends WsConfig {
    WsConnectHandler connected = _ -> {};
    WsMessageHandler received = _ -> {};
    WsCloseHandler closed = _ -> {};
    WsErrorHandler failed = _ -> {};

    @Override
    public void onConnect(WsConnectHandler handler) {
      connected = handler;
    }

    @Override
    public void onMessage(WsMessageHandler handler) {
      received = handler;
    }

    @Override
    public void onClose(WsCloseHandler handler) {
      closed = handler;
    }

    @Override
    public void onError(WsErrorHandler handler) {
      failed = handler;
    }
  }

  private final Map<Session, Handlers> open = new ConcurrentHashMap<>();
  private @Nullable Handlers present;

  public void configure(WsConfig socket) {
    socket.onConnect(context -> admit(context).connected.handleConnect(context));
    socket.onMessage(context -> handlersOf(context).received.handleMessage(context));
    socket.onError(context -> handlersOf(context).failed.handleError(context));
    socket.onClose(
        context -> {
          Handlers handlers = handlersOf(context);
          open.remove(context.session);
          handlers.closed.handleClose(context);
        });
  }

  /** Gives new sockets to a term, until the result is closed. */
  public synchronized AutoCloseable serve(Consumer<WsConfig> term) {
    Handlers handlers = new Handlers();
    term.accept(handlers);
    present = handlers;
    return this::hangUp;
  }

  private void hangUp() {
    synchronized (this) {
      present = null;
    }
    open.keySet().forEach(Session::disconnect);
  }

  private synchronized Handlers admit(WsContext context) {
    if (present == null) {
      context.session.disconnect();
    } else {
      open.put(context.session, present);
    }
    return handlersOf(context);
  }

  private Handlers handlersOf(WsContext context) {
    Handlers handlers = open.get(context.session);
    return handlers == null ? new Handlers() : handlers;
  }
}
