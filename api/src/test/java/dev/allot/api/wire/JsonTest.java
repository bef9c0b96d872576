package dev.allot.api.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.event.Reason;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
  private record Sample(
      Instant startedAt,
      Duration after,
      Resources use,
      Limit limit,
      ResourceSeconds lost,
      Reason reason,
      String absent) {}

  @Test
  void numbersArePlainAndComeBackExactly() throws IOException {
    Resources use =
        new Resources(Map.of("cpu", 1L, "gpu", 10_000L, "memory", Units.MAX_AMOUNT - 1));
    Sample sample =
        new Sample(
            Instant.ofEpochMilli(1_800_000_000_120L),
            Duration.ofMinutes(10),
            use,
            new Limit(Map.of("gpu", 0L)),
            new ResourceSeconds(Map.of("cpu", 0.000_001, "memory", 1e15)),
            Reason.FAIR_SHARE,
            null);

    String json = Json.text(sample);

    assertThat(json)
        .isEqualTo(
            """
            {"started_at":1800000000.12,"after":600,\
            "use":{"cpu":0.001,"gpu":10,"memory":281474976710655},"limit":{"gpu":0},\
            "lost":{"cpu":0.000001,"memory":1000000000000000},"reason":"fair_share"}\
            """);
    assertThat(Json.MAPPER.readValue(json, Sample.class)).isEqualTo(sample);
  }
}
