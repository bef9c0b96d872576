package dev.allot.api.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmountsTest {
  @ParameterizedTest
  @CsvSource({
    "cpu, 2, 2000",
    "cpu, 0.5, 500",
    "cpu, .25, 250",
    "cpu, 500m, 500",
    "cpu, 010, 10000",
    "cpu, 1e3, 1000000",
    "gpu, 0, 0",
    "memory, 512Mi, 536870912",
    "memory, 8 GiB, 8589934592",
    "memory, 8gi, 8589934592",
    "memory, 1.5Gi, 1610612736",
    "memory, 0.1Ki, 103",
    "memory, 1073741825, 1073741825",
    "memory, 512B, 512",
    "disk, 256Ti, 281474976710656",
    "licence, 3, 3",
    "licence, 1_000, 1000"
  })
  void readsWhatIsUnambiguousAndWritesItBack(String resource, String text, long amount) {
    assertThat(Amounts.parse(resource, text)).isEqualTo(amount);
    assertThat(Amounts.parse(resource, Amounts.exact(resource, amount))).isEqualTo(amount);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          memory  | 8G     | write 8Gi, or 8000000000B
          memory  | 8GB    | write 8Gi
          memory  | 500m   | write 500Mi
          memory  | 512    | write 512Mi or 512Gi
          memory  | 1,5Gi  | use a point
          memory  | 8Zi    | like 512Mi or 8Gi
          memory  | 257Ti  | limit of 256Ti
          cpu     | -1     | negative
          cpu     | 0.0005 | finer than 0.001
          cpu     | 2Gi    | like 2 or 0.5
          cpu     | NaN    | not an amount
          cpu     | 1e99   | limit
          cpu     | 1e9999 | not an amount
          cpu     | 25%    | only a guarantee or a limit
          cpu     | 101%   | from 0% to 100%
          licence | 0.5    | whole number
          licence | 500m   | whole number
          """)
  void saysWhatToWriteInstead(String resource, String text, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Amounts.parse(resource, text))
        .withMessageContaining(advice);
  }
}
