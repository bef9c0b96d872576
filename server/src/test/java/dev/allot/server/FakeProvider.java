package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Operation;
import dev.allot.api.agent.Operation.Outcome;
import dev.allot.api.agent.ProviderState;
import dev.allot.api.agent.ProviderState.Form;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.agent.ToServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pool of 10Gi on a {@link FakeAgent}, whose operations end as the test says. */
final class FakeProvider {
  static final long GI = 1 << 30;

  private static final String NAME = ProviderState.LOCAL;

  final Map<String, ProviderState.Disk> disks = new HashMap<>();
  FakeAgent agent;
  String version = "first";

  FakeProvider(FakeAgent agent) {
    attach(agent);
  }

  void attach(FakeAgent next, String... operations) {
    agent = next;
    describe(operations);
  }

  void describe(String... operations) {
    agent.send(state(operations));
  }

  Operation expect(Operation.Type type) throws InterruptedException {
    ToAgent.Apply apply = agent.expect(ToAgent.Apply.class);
    assertThat(apply.operation().type()).isEqualTo(type);
    assertThat(apply.version()).isEqualTo(version);
    return apply.operation();
  }

  void finish(Operation.Type... types) throws InterruptedException {
    for (Operation.Type type : types) {
      end(expect(type), Outcome.FINISHED, "");
    }
  }

  void make() throws InterruptedException {
    finish(Operation.Type.RESERVE, Operation.Type.CREATE_VOLUME, Operation.Type.CREATE);
  }

  void unmake() throws InterruptedException {
    finish(Operation.Type.DESTROY, Operation.Type.DESTROY_VOLUME, Operation.Type.UNRESERVE);
  }

  void end(Operation operation, Outcome outcome, String message) throws InterruptedException {
    if (outcome == Outcome.FINISHED && operation.type() == Operation.Type.RESERVE) {
      disks.put(
          operation.disk(),
          new ProviderState.Disk(
              operation.disk(),
              operation.profile(),
              operation.queue(),
              operation.bytes(),
              Form.RESERVED,
              false));
    } else if (outcome == Outcome.FINISHED && operation.type() == Operation.Type.UNRESERVE) {
      disks.remove(operation.disk());
    }
    agent.send(
        state(operation.id()),
        new ToServer.OperationEnded(NAME, new Operation.Status(operation.id(), outcome, message)));
    assertThat(agent.expect(ToAgent.StatusAcknowledged.class).operation())
        .isEqualTo(operation.id());
  }

  private ToServer state(String... operations) {
    long used = disks.values().stream().mapToLong(ProviderState.Disk::bytes).sum();
    ProviderState.Pool pool =
        new ProviderState.Pool(
            ProviderState.DEFAULT_PROFILE,
            10 * GI,
            10 * GI - used,
            List.of(Form.FILESYSTEM, Form.BLOCK));
    return new ToServer.Provider(
        new ProviderState(
            "fake",
            NAME,
            true,
            version,
            List.of(pool),
            List.copyOf(disks.values()),
            List.of(operations)));
  }
}
