package dev.allot.cli.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "localhost:80 | [http://localhost:80]",
        "[::1] | [http://[::1]:7470]",
        "head1, head2:1, | [https://head1:7470, https://head2:1]",
        "HTTPS://head1/ | [https://head1]"
      })
  void areReadAsPeopleTypeThem(String typed, String urls) {
    assertThat(Addresses.list("--server", typed)).hasToString(urls);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "https://head1,http://head2:7470 | http://head2:7470 would send tokens in the clear",
        "https://user:secret@head1 | expected an address",
        "ftp://head1 | expected an address",
        "head1 head2 | expected an address",
        ", | expected an address"
      })
  void areRefusedWithTheCause(String typed, String cause) {
    assertThatThrownBy(() -> Addresses.list("--server", typed))
        .hasMessageStartingWith("--server: " + cause);
  }
}
