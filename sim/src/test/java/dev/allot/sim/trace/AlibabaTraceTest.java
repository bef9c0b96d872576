package dev.allot.sim.trace;

import static dev.allot.sim.trace.Histories.score;
import static dev.allot.sim.trace.Histories.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AlibabaTraceTest {
  private static final String NODES =
      """
      sn,cpu_milli,memory_mib,gpu,model
      a,8000,1024,1,T4
      b,8000,1024,1,P100
      """;

  @Test
  void podsShareADeviceOfAModelThatTheyAllow() throws IOException {
    String pods =
        """
        name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,creation_time,deletion_time,scheduled_time
        p1,1000,1,1,500,T4|A10,LS,0,100,0
        p2,1000,1,1,500,T4|T4,LS,0,100,0
        p3,1000,1,1,500,T4,BE,10,90,40
        p4,1000,0,1,1000,A10,BE,10,90,40
        p5,1000,1,0,0,,BE,10,90,
        """;

    Replay replay = new Replay(AlibabaTrace.read(text(pods)), AlibabaTrace.nodes(text(NODES)));

    assertThat(score(replay).total().maxWait()).isEqualTo(Duration.ofSeconds(90));
    assertThat(score(replay).total().used().get("gpu")).isEqualTo(125);
    assertThat(replay.skipped())
        .containsExactly(
            new Skipped("never started", 1, 6),
            new Skipped("would not fit on the empty cluster", 1, 5));
  }

  @Test
  void noNodeIsSkippedOrInvented() {
    assertThatThrownBy(() -> AlibabaTrace.nodes(text(NODES + "Total,16000,2048,2,")))
        .hasMessage("line 4: a row of totals is no node; remove it");
    assertThatThrownBy(() -> AlibabaTrace.nodes(text(NODES + "c,8.000,1024,1,T4")))
        .hasMessage("line 4: cpu_milli is not a plain whole number");
    assertThatThrownBy(() -> AlibabaTrace.nodes(text(NODES + "c,8,000,1024,1,T4")))
        .hasMessage("line 4: has more fields than the header");
    assertThatThrownBy(() -> AlibabaTrace.nodes(text(NODES + "a,1,1,1,T4")))
        .hasMessage("line 4: there is already a node 'a'");
    assertThatThrownBy(() -> AlibabaTrace.nodes(text(NODES + "\"c,1,1,1,T4\n")))
        .hasMessage("line 4: a quotation mark is not closed properly");
  }
}
