package dev.allot.agent.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class PortRangeTest {
  @Test
  void aRangeIsUnprivilegedAndInOrder() {
    assertThat(PortRange.parse(" 20000 - 28999")).isEqualTo(PortRange.DEFAULT);
    for (String text : List.of("80-2000", "3000-2000", "2000", "2000-70000", "")) {
      assertThatThrownBy(() -> PortRange.parse(text)).hasMessageContaining("must be a range");
    }
  }

  @Test
  void itClashesWithEphemeralPortsUnlessItIsReserved() {
    assertThat(PortRange.DEFAULT.clashWith("32768\t60999\n", "\n")).isEmpty();
    assertThat(PortRange.DEFAULT.clashWith("28999\t60999\n", "20000-28998\n")).isPresent();
    assertThat(PortRange.DEFAULT.clashWith("1024\t65535\n", "8080,20000-29000\n")).isEmpty();
  }
}
