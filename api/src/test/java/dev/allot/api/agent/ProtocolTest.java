package dev.allot.api.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.isolation.Isolation;
import dev.allot.api.isolation.Usage;
import dev.allot.core.Refusal;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Exit;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.resource.Resources;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProtocolTest {
  private static final AttemptId ATTEMPT = new AttemptId(7, 2, 1);
  private static final Launch LAUNCH =
      new Launch(
          List.of("echo", "é"), "/w", Map.of("KEY", "hunter2"), "{job}.{task}", Signal.USR1, true);

  @Test
  void messagesSurviveTheWire() {
    var node = new NodeSpec("a", Resources.of("cpu", 500), Map.of("RackName", "r"));
    List<ToServer> up =
        List.of(
            new ToServer.Hello(
                1,
                node,
                Isolation.CGROUP_V2,
                "id",
                "secret",
                null,
                "10.0.0.1",
                List.of(ATTEMPT),
                "hot"),
            new ToServer.Unfit("hot"),
            new ToServer.Provider(
                new ProviderState(
                    "t",
                    "local",
                    true,
                    "v",
                    List.of(new ProviderState.Pool("p", 9, 4, List.of(ProviderState.Form.BLOCK))),
                    List.of(
                        new ProviderState.Disk("d", "p", "q", 5, ProviderState.Form.BLOCK, true)),
                    List.of("o"))),
            new ToServer.OperationEnded(
                "local", new Operation.Status("o", Operation.Outcome.FAILED, "full")),
            new ToServer.MasterPort(ATTEMPT, 20001),
            new ToServer.Ports(ATTEMPT, Map.of("admin-ui", 20002)),
            new ToServer.Health(ATTEMPT, false),
            new ToServer.Checkpointed(ATTEMPT, 5),
            new ToServer.Exited(
                ATTEMPT, new Exit(null, true, 6, "gone", "full"), new Usage(0, 2, 3, 0, 5)),
            new ToServer.Measured(ATTEMPT, new Usage(1, 2, 3, 4, 5)),
            new ToServer.Lendable(Resources.of("cpu", 1500)),
            new ToServer.LogChunk(1, List.of(), 9, ToServer.LogState.ENDED),
            new ToServer.Heartbeat());
    var gang = new ToAgent.Gang(List.of("a"), List.of("10.0.0.1"), null);
    List<ToAgent> down =
        List.of(
            new ToAgent.Welcome("c", 3, 1000),
            new ToAgent.Refused("no", 3, List.of(ATTEMPT)),
            new ToAgent.Removed(),
            new ToAgent.Run(
                ATTEMPT,
                "train",
                "q",
                3,
                true,
                30_000,
                new ToAgent.Grant("ada", false, Resources.of("cpu", 500), true, List.of(1)),
                LAUNCH,
                gang,
                List.of(new ToAgent.Mount("local", "d", "ckpt"))),
            new ToAgent.Apply(
                "local", "v", new Operation("o", Operation.Type.RESERVE, "d", "default", "q", 9)),
            new ToAgent.Reconcile("local", List.of("o")),
            new ToAgent.StatusAcknowledged("local", "o"),
            new ToAgent.Stop(ATTEMPT, 30),
            new ToAgent.Acknowledged(ATTEMPT),
            new ToAgent.ReadLog(1, ATTEMPT, 0, true),
            new ToAgent.Heartbeat());

    assertThat(Protocol.readToServer(Protocol.takeBatch(new ArrayDeque<>(up)))).isEqualTo(up);
    assertThat(Protocol.readToAgent(Protocol.takeBatch(new ArrayDeque<>(down)))).isEqualTo(down);
  }

  @Test
  void aLongQueueIsSplitIntoBatches() {
    var queue = new ArrayDeque<>(Collections.nCopies(20_000, new ToAgent.Acknowledged(ATTEMPT)));

    int taken = Protocol.readToAgent(Protocol.takeBatch(queue)).size();

    assertThat(taken).isBetween(1000, 19_000).isEqualTo(20_000 - queue.size());
  }

  @Test
  void aLaunchHidesItsEnvironmentAndFillsInItsOutput() {
    assertThat(LAUNCH.toString()).contains("echo").doesNotContain("hunter2");
    assertThat(LAUNCH.outputOf(ATTEMPT)).isEqualTo("7.2");
  }

  @Test
  void whatCannotBeLaunchedIsRefused() {
    assertThatThrownBy(() -> Launch.of(List.of())).isInstanceOf(Refusal.class);
    assertThatThrownBy(() -> Launch.of(List.of("a\0b"))).hasMessageContaining("NUL");
    assertThatThrownBy(() -> Launch.of(List.of("x".repeat(1 << 20)))).hasMessageContaining("1Mi");
    assertThatThrownBy(() -> new Launch(List.of("a"), null, Map.of(), "{tsk}", Signal.TERM, false))
        .hasMessageContaining("did you mean 'task'?");
    assertThatThrownBy(() -> Signal.parse("TREM")).hasMessageContaining("did you mean 'TERM'?");
    assertThat(List.of("sigusr1", "10")).map(Signal::parse).containsOnly(Signal.USR1);
  }
}
