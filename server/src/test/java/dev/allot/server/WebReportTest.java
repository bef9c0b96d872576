package dev.allot.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.allot.sim.ScenarioFile;
import dev.allot.sim.Simulation;
import dev.allot.sim.report.HtmlReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class WebReportTest {
  private static final String MARKUP = "</script><!--<b>$1{{data}}";

  @RegisterExtension final Chromium chromium = new Chromium();

  @Test
  void oneFileShowsARunWithItsNamesAsText(@TempDir Path directory) throws IOException {
    String scenario =
        """
        about: 'MARKUP'
        queues: {owner: {guarantee: {gpu: 3}}, guest: {}}
        nodes: [{name: a, resources: {gpu: 4}}]
        jobs:
          - {name: 'MARKUP', queue: guest, count: 4, resources: {gpu: 1}}
          - {name: claimant, queue: owner, at: 1h2s, resources: {gpu: 3}}
        until: 2h
        expect: [{preempted_at_most: 0}]
        """
            .replace("MARKUP", MARKUP);
    HtmlReport report = new HtmlReport();
    Simulation simulation = Simulation.run(ScenarioFile.read(scenario.getBytes(UTF_8)), report);
    Path file = Files.writeString(directory.resolve("report.html"), report.render(simulation));

    Page page = chromium.open(file.toUri());

    assertThat(page.locator("h1")).hasText(MARKUP);
    assertThat(page.locator(".about")).containsText("1 of 1 check failed");
    assertThat(page.locator(".entry"))
        .hasText(
            "1h 2s" + MARKUP + "guest · 3 tasks→claimantownerguarantee3 GPU·hstarted after 0s");
    assertThat(page.locator(".node")).hasText("a4 / 4 GPU");
    Locator legend = page.locator(".chart").first().locator(".legend li");
    assertThat(legend).hasText(new String[] {"owner3", "guest1"});
    page.locator(".plot").first().press("Home");
    assertThat(legend).hasText(new String[] {"owner0", "guest4"});
    assertThat(chromium.requests())
        .filteredOn(address -> !address.startsWith("data:"))
        .containsExactly(file.toUri().toString());
  }
}
