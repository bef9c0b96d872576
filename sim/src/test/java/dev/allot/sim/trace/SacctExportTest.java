package dev.allot.sim.trace;

import static dev.allot.sim.trace.Histories.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.core.Millis;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SacctExportTest {
  private static final String EXPORT =
      """
      JobID|Constraints|Submit|Start|JobName|End|Timelimit|AllocTRES|Account
      8_1||2025-03-01T10:00:00|2025-03-01T10:30:00|b|2025-03-01T11:30:20|01:00:00|cpu=8,mem=1.5G,node=2|bio
      7||2025-03-01T09:00:00|2025-03-01T09:00:00|a|2025-03-01T11:00:00|UNLIMITED|cpu=2,gres/gpu:t4=1,gres/gpu=1|ml
      7.batch||2025-03-01T09:00:00|2025-03-01T09:00:00|batch|2025-03-01T11:00:00||cpu=2|ml
      9||2025-03-01T10:00:00|None|c|2025-03-01T10:05:00|10:00||ml
      10||2025-03-01T10:00:00|2025-03-01T10:00:00|d|Unknown|1-00:00:00|cpu=1|ml
      11||03/01/2025 10:00|2025-03-01T10:00:00|e|2025-03-01T10:05:00|10:00|cpu=1|ml
      """;

  @Test
  void jobsComeInOrderOfSubmissionAndOtherRowsAreCounted() throws IOException {
    Trace trace = SacctExport.read(text(EXPORT));

    assertThat(trace.jobs())
        .extracting(
            TraceJob::name,
            TraceJob::runtime,
            TraceJob::timeLimit,
            job -> job.ask().total().toString(),
            job -> job.ask().nodes())
        .containsExactly(
            tuple("7", 2 * Millis.HOUR, Millis.NEVER, "cpu=2,gpu=1", 1),
            tuple("8_1", Millis.HOUR, Millis.HOUR, "cpu=8,memory=1.5Gi", 2));
    assertThat(trace.skipped())
        .containsExactly(
            new Skipped("is a step of a job", 1, 4),
            new Skipped("never started", 1, 5),
            new Skipped("had not ended", 1, 6),
            new Skipped("Submit is not a time like 2025-03-01T09:30:00", 1, 7));
    assertThat(trace.pool).hasToString("cpu=10,gpu=1,memory=1.5Gi");
  }

  @Test
  void theWayInWhichItWasSavedChangesNothing() throws IOException {
    List<TraceJob> jobs = SacctExport.read(text(EXPORT)).jobs();

    for (InputStream form : Histories.savedForms(EXPORT)) {
      assertThat(SacctExport.read(form).jobs()).isEqualTo(jobs);
    }
    for (String form :
        List.of(
            EXPORT.replace('|', ';'),
            EXPORT.replace('|', '\t'),
            EXPORT.replace("\n", "|\n"),
            EXPORT.replaceAll("cpu=[^|]*", "\"$0\"").replace('|', ','),
            EXPORT.replace("|a|", "|\"a|"),
            EXPORT.replace("8_1||", "8_1|x|y|").replace("|b|", "|b|c|d|"))) {
      assertThat(SacctExport.read(text(form)).jobs()).as(form).isEqualTo(jobs);
    }
  }

  @ParameterizedTest
  @CsvSource({"1Gc, 8Gi", "1024Mn, 2Gi", "3G, 3Gi", "2147484160Mn, 4Gi"})
  void memoryIsByCpuByNodeOrInAll(String requested, String total) throws IOException {
    String headless =
        "1|1|c|p|q|acct|g|1|u|1|2025-03-01T09:00:00|2025-03-01T09:10:00|2025-03-01T09:20:00"
            + "|2025-03-01T09:21:00|00:01:00|0:0|COMPLETED|2|8|8|"
            + requested
            + "|||00:05:00|n[1-2]|a|b";

    TraceJob job = SacctExport.read(text(headless)).jobs().getFirst();

    assertThat(job.ask().total()).hasToString("cpu=8,memory=" + total);
    assertThat(job.submittedAt() % Millis.HOUR).as("when eligible").isEqualTo(10 * Millis.MINUTE);
  }

  @Test
  void anExportThatLacksSomethingIsToldHowToGetIt() {
    assertThatThrownBy(() -> SacctExport.read(text("JobID   JobName  Submit\n")))
        .hasMessageContainingAll("no header", "sacct -aXP");
    assertThatThrownBy(() -> SacctExport.read(text("Jobs of March\n\nJobID|Submit|NCPUS\n")))
        .hasMessageStartingWith("line 3: there is no column Elapsed");
  }
}
