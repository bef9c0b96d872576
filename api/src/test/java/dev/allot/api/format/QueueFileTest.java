package dev.allot.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.allot.core.Millis;
import dev.allot.core.Refusal;
import dev.allot.core.quota.Policy;
import dev.allot.core.quota.PreemptionSpec;
import dev.allot.core.quota.Quantity;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.quota.QueueSpec;
import dev.allot.core.resource.Resources;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueFileTest {
  private static final String EVERY_KEY =
      """
      preemption: {grace: 10s}
      queues:
        plain:
        research/v1.5:
          guarantee: {cpu: 25%, memory: 1025Mi}
          limit:
            gpu: 0
          weight: 0.5
          policy: short_first
          usage_half_life: 7d
          defaults: {cpu: 2}
          preemption: {enabled: false, preemptible: true, priority_timeout: 1s,
            guarantee_timeout: 2s, fair_share_timeout: never, fair_share_threshold: 0.5,
            min_runtime: 3s, grace: 4s, max_grace: 5s, starvation_timeout: 6s}
      """;

  @Test
  void readsEveryKey() {
    QueueConfig config = read(EVERY_KEY);
    assertThat(config.root().preemption().grace()).isEqualTo(10_000);
    assertThat(config.queues())
        .isEqualTo(
            Map.of(
                "plain",
                QueueSpec.PLAIN,
                "research/v1.5",
                new QueueSpec(
                    Map.of(
                        "cpu", new Quantity.Percent(new BigDecimal(25)),
                        "memory", new Quantity.Absolute(1025L << 20)),
                    Map.of("gpu", new Quantity.Absolute(0)),
                    0.5,
                    Policy.SHORT_FIRST,
                    7 * Millis.DAY,
                    Resources.of("cpu", 2000),
                    new PreemptionSpec(
                        false,
                        true,
                        1000L,
                        2000L,
                        Millis.NEVER,
                        0.5,
                        3000L,
                        4000L,
                        5000L,
                        6000L))));
  }

  @Test
  void readsBackWhatItWrites() throws Exception {
    for (QueueConfig config : List.of(read(EVERY_KEY), QueueConfig.INITIAL)) {
      assertThat(read(new ObjectMapper().writeValueAsString(QueueFile.toTree(config))))
          .isEqualTo(config);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a: {guarentee: {cpu: 1}} | a.guarentee: unknown key; did you mean 'guarantee'?
          a: {grace: 1s}           | a.grace: unknown key; it goes under 'preemption'
          a: {limit: {gpus: 1}}    | a.limit.gpus: unknown resource; did you mean 'gpu'?
          a: {limit: 4}            | a.limit: expected keys with values
          a: {weight: -1}          | a.weight: must be from 0
          a: {weight: .inf}        | a.weight: '.inf' is not a number
          a: {policy: lifo}        | a.policy: unknown value 'lifo'; did you mean 'fifo'?
          a: {defaults: {}}        | a.defaults: must ask for something
          root/a: {}               | root/a: 'root' is reserved
          a//b: {}                 | a//b: 'a//b' is not a queue's path
          a: {preemption: {grace: 30}} | a.preemption.grace: 30 has no unit
          a: {preemption: {fair_share_threshold: 80}} | a.preemption.fair_share_threshold: must be from 0 to 1
          """)
  void errorsHaveFieldLineAndAdvice(String entry, String message) {
    assertThatThrownBy(() -> read("queues:\n  " + entry))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("line 2: queues." + message);
  }

  @Test
  void impliedParentsCountTowardsTheLimit() {
    StringBuilder file = new StringBuilder("queues:\n");
    for (int i = 0; i <= QueueConfig.MAX_QUEUES / 2; i++) {
      file.append("  team").append(i).append("/leaf: {}\n");
    }
    assertThatThrownBy(() -> read(file.toString())).hasMessageContaining("limit of 10000 queues");
  }

  @Test
  void aRefusalGetsTheLineOfAsMuchOfItsFieldAsWasWritten() {
    assertThat(locate("queues", "research/v1.5", "limit", "gpu"))
        .hasMessage("line 7: queues.research/v1.5.limit.gpu: no");
    assertThat(locate("queues", "research/v1.5", "limit", "cpu"))
        .hasMessage("line 6: queues.research/v1.5.limit.cpu: no");
    assertThat(locate("defaults")).hasMessage("defaults: no");
  }

  private static InputException locate(String... field) {
    return QueueFile.document(EVERY_KEY.getBytes(UTF_8))
        .locate(new Refusal(Refusal.Kind.INVALID, List.of(field), "no"));
  }

  private static QueueConfig read(String text) {
    return QueueFile.read(QueueFile.document(text.getBytes(UTF_8)));
  }
}
