package dev.allot.agent.storage;

import static dev.allot.api.agent.Operation.Type.CREATE;
import static dev.allot.api.agent.Operation.Type.CREATE_BLOCK;
import static dev.allot.api.agent.Operation.Type.CREATE_VOLUME;
import static dev.allot.api.agent.Operation.Type.DESTROY;
import static dev.allot.api.agent.Operation.Type.DESTROY_BLOCK;
import static dev.allot.api.agent.Operation.Type.DESTROY_VOLUME;
import static dev.allot.api.agent.Operation.Type.RESERVE;
import static dev.allot.api.agent.Operation.Type.UNRESERVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ProviderState.Form;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Plays the server's part towards one provider. */
public final class Operator {
  public static final long BYTES = 8 << 20;

  private final String provider;
  private final Consumer<ToAgent.ForStorage> outbox;
  private final Supplier<ToServer> inbox;
  private ProviderState state;

  public Operator(String provider, Consumer<ToAgent.ForStorage> outbox, Supplier<ToServer> inbox) {
    this.provider = provider;
    this.outbox = outbox;
    this.inbox = inbox;
  }

  public static Operation operation(Operation.Type type, String disk) {
    return new Operation(UUID.randomUUID().toString(), type, disk, "default", "q", BYTES);
  }

  /** A disk's whole life. */
  public static List<Operation.Type> life(Form form) {
    return form == Form.BLOCK
        ? List.of(RESERVE, CREATE_BLOCK, CREATE, DESTROY, DESTROY_BLOCK, UNRESERVE)
        : List.of(RESERVE, CREATE_VOLUME, CREATE, DESTROY, DESTROY_VOLUME, UNRESERVE);
  }

  public ProviderState state() {
    return state;
  }

  public ProviderState awaitState(Predicate<ProviderState> wanted) {
    while (true) {
      if (next() instanceof ToServer.Provider told
          && told.state().name().equals(provider)
          && wanted.test(state)) {
        return state;
      }
    }
  }

  public Operation send(Operation operation) {
    outbox.accept(new ToAgent.Apply(provider, state.version(), operation));
    return operation;
  }

  public Operation.Status status(String id) {
    while (true) {
      if (next() instanceof ToServer.OperationEnded it && it.status().operation().equals(id)) {
        return it.status();
      }
    }
  }

  public Operation.Status apply(Operation operation) {
    Operation.Status status = status(send(operation).id());
    acknowledge(operation.id());
    return status;
  }

  public void acknowledge(String id) {
    outbox.accept(new ToAgent.StatusAcknowledged(provider, id));
  }

  public void finish(String disk, Operation.Type... types) {
    for (Operation.Type type : types) {
      assertFinished(apply(operation(type, disk)));
    }
  }

  public ToAgent.Mount create(String disk, Form form, String path) {
    life(form).subList(0, 3).forEach(type -> finish(disk, type));
    return new ToAgent.Mount(provider, disk, path);
  }

  public void destroy(String disk, Form form) {
    life(form).subList(3, 6).forEach(type -> finish(disk, type));
  }

  public static void assertFinished(Operation.Status status) {
    assertThat(status.outcome()).as(status.message()).isEqualTo(Operation.Outcome.FINISHED);
  }

  private ToServer next() {
    ToServer message = inbox.get();
    if (message instanceof ToServer.Provider told && told.state().name().equals(provider)) {
      state = told.state();
    }
    return message;
  }
}
