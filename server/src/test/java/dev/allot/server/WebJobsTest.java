package dev.allot.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.allot.api.agent.LogPiece.Source;
import dev.allot.core.job.AttemptId;
import dev.allot.core.job.JobState;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WebJobsTest extends WebFixture {
  private static final String MARKUP = "</script><img src=x onerror=alert(1)>";

  @Test
  void theListIsSearchedAndPagedAndHoldsStillUnderTheKeyboard() {
    IntStream.rangeClosed(1, 52).forEach(n -> api.submit("name: job-" + n));
    visit("/jobs");
    Locator names = page.locator("tbody .name");
    assertThat(names).hasCount(50);
    button("Older").click();
    assertThat(names).hasText(new String[] {"job-2", "job-1"});

    press("/");
    page.keyboard().type("job-5");
    assertThat(names).hasText(new String[] {"job-52", "job-51", "job-50", "job-5"});
    assertThat(page).hasURL(server.url() + "/#/jobs?search=job-5");

    page.getByLabel("Queue").focus();
    press("Tab");
    api.cancel("52");
    api.submit("name: job-53");
    assertThat(page.getByText("The list has changed")).isVisible();
    assertThat(page.locator("tbody tr").first()).containsText("job-52cancelled");
    assertThat(link("job-52")).isFocused();
    press("Shift+Tab");
    assertThat(names.first()).hasText("job-53");
  }

  @Test
  void aWaitingJobSaysWhyAndIsCancelledFromTheKeyboard() throws InterruptedException {
    join("a", 2);
    String id = api.submit("name: '" + MARKUP + "', resources: {cpu: 3}");
    visit("/jobs");
    link(MARKUP).press("Enter");

    assertThat(page.locator("h1")).hasText(MARKUP);
    assertThat(card("Why")).containsText("less than 3 cpu");
    press("Tab", "Tab", "Enter");
    assertThat(button("Keep it")).isFocused();
    press("Escape");
    assertThat(api.job(id).state()).isEqualTo(JobState.PENDING);
    press("Enter", "Tab", "Enter");

    assertThat(card("Why")).containsText("Job 1 was cancelled.");
    assertThat(button("Cancel job")).isFocused();
    assertThat(page.locator("main img")).hasCount(0);
  }

  @Test
  void aJobShowsItsHoldWhatItFollowsAndAServiceItsHealth() {
    api.submit("kind: service, count: 3");
    api.submit("hold: true, after: {either: [1]}, count: 9, max_running: 2");
    visit("/jobs/2");

    assertThat(page.locator(".job-title")).containsText("on hold");
    assertThat(page.locator(".facts")).containsText("Max running2After1 (either)");
    page.locator(".facts a[href$='/jobs/1']").click();
    assertThat(page.locator(".facts")).containsText("0 of 3 healthy");
  }

  @Test
  void outputIsFollowedAsTextAndStaysPutForItsReader() throws InterruptedException {
    FakeAgent agent = join("a", 2);
    api.submit("name: talker");
    AttemptId attempt = agent.expectRun();
    visit("/jobs/1");
    Locator lines = page.locator(".log > div");

    agent.write(attempt, Source.STDOUT, "\033[31m" + MARKUP + "\033[0m\r\n10%\r");
    agent.write(attempt, Source.STDERR, "naïve\n");
    agent.write(attempt, Source.STDOUT, "100%\n");
    assertThat(lines).hasText(new String[] {MARKUP, "100%", "naïve"});
    assertThat(card("Tasks").locator("tbody")).containsText("running");

    agent.write(attempt, Source.STDOUT, numbered(1, 3000));
    assertThat(lines.last()).hasText("line 3000");
    assertThat(lines.last()).isInViewport();
    assertThat(lines).hasCount(2000);

    page.locator(".log").evaluate("log => log.scrollTop = 100");
    assertThat(card("Output")).containsText("Paused");
    agent.write(attempt, Source.STDOUT, numbered(3001, 3010));
    agent.exit(attempt, 0, false);
    assertThat(card("Why")).containsText("succeeded");
    assertThat(lines.first()).hasText("line 1001");
    assertThat(page.locator(".log").evaluate("log => log.scrollTop")).isEqualTo(100);

    button("Go to the end").click();
    assertThat(card("Output").locator("footer")).containsText("The task is over");
    assertThat(lines.last()).hasText("line 3010");
    assertThat(page.waitForDownload(button("Download")::click).path())
        .content()
        .contains("line 1\n", "line 3010\n");
  }

  private static String numbered(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(n -> "line " + n + "\n")
        .collect(Collectors.joining());
  }
}
