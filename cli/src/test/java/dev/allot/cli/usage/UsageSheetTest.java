package dev.allot.cli.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.wire.UsageReport;
import dev.allot.api.wire.UsageReport.By;
import dev.allot.core.resource.ResourceSeconds;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UsageSheetTest {
  @Test
  void csvIsInHoursAndHoldsNoFormula() {
    ResourceSeconds used =
        new ResourceSeconds(Map.of("cpu", 5400.0, "memory", 7200.0 * (1 << 30), "fpga", 36.0));
    UsageReport.Line line =
        new UsageReport.Line(
            "-2-3", "=SUM(1,2)", true, used, new ResourceSeconds(Map.of("cpu", 900.0)), 3);

    assertThat(
            new UsageSheet(
                    new UsageReport(null, Instant.EPOCH, List.of(line)), List.of(By.QUEUE, By.USER))
                .csv()
                .lines())
        .containsExactly(
            "queue,user,room,preempted,cpu_hours,lost_cpu_hours,memory_gib_hours,lost_memory_gib_hours,gpu_hours,lost_gpu_hours,fpga_hours,lost_fpga_hours",
            "'-2-3,\"'=SUM(1,2)\",revocable,3,1.500000,0.250000,2.000000,0.000000,0.000000,0.000000,0.010000,0.000000");
  }
}
