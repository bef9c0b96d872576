package dev.allot.server.nodes;

import static java.util.Objects.requireNonNull;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.Protocol;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import dev.allot.api.format.Fields;
import dev.allot.api.format.Texts;
import dev.allot.api.format.Value;
import dev.allot.api.isolation.Usage;
import dev.allot.server.access.Caller;
import dev.allot.server.loop.Loop;
import dev.allot.server.storage.Storage;
import io.javalin.websocket.WsConfig;
import io.javalin.websocket.WsContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decodes and checks what agents send, and hands to the loop only what needs it. */
public final class AgentSocket {
  private static final Logger LOG = LoggerFactory.getLogger(AgentSocket.class);
  private static final String SESSION = "session";
  private static final String GREETED = "greeted";

  private final Loop loop;
  private final Agents agents;
  private final Fleet<Session> fleet;

  public AgentSocket(Loop loop, Agents agents) {
    this.loop = loop;
    this.agents = agents;
    fleet = agents.fleet();
  }

  public void configure(WsConfig socket) {
    socket.onConnect(
        context -> {
          Session session = new Session(context.session, Caller.of(context));
          context.attribute(SESSION, session);
          session.start(
              () -> loop.post(batch -> fleet.disconnected(new StoredTurn(batch), session)));
        });
    socket.onMessage(
        context -> {
          Session session = sessionOf(context);
          try {
            receive(context, session, Protocol.readToServer(context.message()));
          } catch (RuntimeException e) {
            session.refuse(
                "it broke the protocol: " + Texts.printable(String.valueOf(e.getMessage())));
          }
        });
    socket.onClose(context -> sessionOf(context).close());
    socket.onError(context -> LOG.debug("An agent's socket failed", context.error()));
  }

  private void receive(WsContext context, Session session, List<ToServer> messages) {
    session.heard();
    List<ToServer.OfAttempt> reports = new ArrayList<>();
    for (ToServer message : messages) {
      if ((message instanceof ToServer.Hello) == (context.attribute(GREETED) != null)) {
        throw new IllegalArgumentException("a connection begins with one hello");
      }
      switch (message) {
        case ToServer.Hello hello -> {
          context.attribute(GREETED, true);
          greet(session, hello);
        }
        case ToServer.Heartbeat _ -> session.send(new ToAgent.Heartbeat());
        case ToServer.Provider provider -> {
          ProviderState state = AgentInput.checked(provider.state());
          tellStorage(session, (storage, node) -> storage.described(node, state));
        }
        case ToServer.OperationEnded ended -> {
          Operation.Status status = AgentInput.checked(ended);
          tellStorage(session, (storage, node) -> storage.reported(node, ended.provider(), status));
        }
        case ToServer.TerminalAnswered answered -> session.answerTerminalCall(answered);
        case ToServer.LogChunk chunk -> session.answerLogRead(chunk);
        case ToServer.Measured measured ->
            session.usages.put(measured.attempt(), checked(measured.usage()));
        case ToServer.Lendable lendable -> {
          session.lendable = requireNonNull(lendable.total(), "an estimate has no total");
          loop.post(batch -> fleet.estimated(batch.scheduler(), session));
        }
        case ToServer.Unfit unfit -> {
          String reason = requireNonNull(unfit.reason(), "a fault has no reason");
          loop.post(_ -> fleet.foundUnfit(session, reason));
        }
        case ToServer.Health health -> reports.add(health);
        case ToServer.Ports ports -> reports.add(AgentInput.checked(ports));
        case ToServer.MasterPort port -> reports.add(port);
        case ToServer.Checkpointed saved -> reports.add(saved);
        case ToServer.Exited exited -> {
          requireNonNull(exited.exit().detail(), "an exit has no detail");
          session.usages.remove(exited.attempt());
          if (exited.usage() != null) {
            checked(exited.usage());
          }
          reports.add(exited);
        }
      }
    }
    if (!reports.isEmpty()) {
      reports.forEach(report -> requireNonNull(report.attempt(), "a report names no attempt"));
      loop.post(_ -> reports.forEach(report -> fleet.reported(session, report)));
    }
  }

  private void tellStorage(Session session, BiConsumer<Storage, String> news) {
    loop.post(_ -> agents.tellStorage(session, news));
  }

  private void greet(Session session, ToServer.Hello hello) {
    if (hello.version() != Protocol.VERSION) {
      session.refuse(
          "it speaks version "
              + hello.version()
              + " of the protocol and the server version "
              + Protocol.VERSION
              + "; run the same release on both");
      return;
    }
    Fields.nodeName(Value.of("name", hello.node().name()));
    Fields.name(Value.of("identity", hello.identity()));
    requireNonNull(hello.secret(), "the hello has no secret");
    requireNonNull(hello.node().resources(), "the hello has no resources");
    requireNonNull(hello.address(), "the hello has no address");
    hello.attempts().forEach(attempt -> requireNonNull(attempt, "the hello has an empty attempt"));
    session.isolation = requireNonNull(hello.isolation(), "the hello has no isolation");
    loop.post(_ -> fleet.greeted(session, hello));
  }

  private static Usage checked(Usage usage) {
    if (LongStream.of(
            usage.cpu(), usage.meanCpu(), usage.peakCpu(), usage.memory(), usage.peakMemory())
        .anyMatch(amount -> amount < 0)) {
      throw new IllegalArgumentException("a measurement is negative");
    }
    return usage;
  }

  private static Session sessionOf(WsContext context) {
    return requireNonNull(context.<Session>attribute(SESSION));
  }
}
