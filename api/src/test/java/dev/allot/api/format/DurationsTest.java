package dev.allot.api.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "250ms, 250",
    "90s, 90000",
    "10 min, 600000",
    "1h30m, 5400000",
    "1h 30m, 5400000",
    "1.5h, 5400000",
    "01:30:00, 5400000",
    "1-00:00:01, 86401000",
    "1d, 86400000",
    "2 Days, 172800000",
    "1w, 604800000",
    "1d1h1m1s1ms, 90061001",
    "never, 9223372036854775807"
  })
  void readsWhatIsUnambiguousAndWritesItBack(String text, long millis) {
    assertThat(Durations.parse(text)).isEqualTo(millis);
    assertThat(Durations.parse(Durations.exact(millis))).isEqualTo(millis);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          90    | write 90s for seconds, 90m for minutes
          1h30  | like 90s
          1:30  | like 90s
          1m1h  | like 90s
          -5s   | like 90s
          ''    | like 90s
          1mo   | like 90s
          1,5h  | use a point
          9999d | limit of 3650d
          """)
  void saysWhatToWriteInstead(String text, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Durations.parse(text))
        .withMessageContaining(advice);
  }
}
