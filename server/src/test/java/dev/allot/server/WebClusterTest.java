package dev.allot.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.ColorScheme;
import dev.allot.api.agent.ToAgent;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The overview, the node map and the timeline, while a guest has borrowed the owner's cores. */
class WebClusterTest extends WebFixture {
  private FakeAgent agent;

  @BeforeEach
  void borrow() throws InterruptedException {
    agent = join("a", 2);
    api.apply(TWO_TEAMS);
    api.submit("name: borrower, queue: guest, count: 2");
    agent.expectRun();
    agent.expectRun();
  }

  @Test
  void theTreeFollowsTheClusterAndTheKeyboard() {
    visit("/");
    assertThat(queue("guest").getByLabel("0 within the guarantee, 2 borrowed")).isVisible();
    assertThat(card("Use by queue").locator(".legend li")).hasText(new String[] {"lab0", "guest2"});

    page.getByLabel("Find a queue").focus();
    press("Tab", "End");
    assertThat(page).hasURL(server.url() + "/#/?queue=lab/owner");
    api.submit("name: claimant, queue: lab/owner, count: 3");

    assertThat(queue("lab/owner").locator(".number"))
        .hasText(new String[] {"0", "2", "2", "–", "3"});
    assertThat(queue("guest")).containsText("2 on notice");
    assertThat(card("lab/owner").locator(".legend li"))
        .hasText(new String[] {"guarantee2", "fair share2", "use0", "waiting3"});
    assertThat(queue("lab/owner")).isFocused();
    press("ArrowLeft", "ArrowLeft");
    assertThat(queue("lab")).isFocused();
    assertThat(queue("lab/owner")).isHidden();
  }

  @Test
  void theMapShowsWhoIsOnEachNode() throws InterruptedException {
    disconnect(join("b", 4), "b");
    visit("/nodes");
    assertThat(page.locator(".node")).hasText(new String[] {"a2 / 2 CPU", "b0 / 4 CPUunreachable"});
    String guest =
        (String)
            page.locator(".legend li:has-text('guest') .swatch")
                .evaluate("e => getComputedStyle(e).backgroundColor");
    assertThat(page.locator(".node .fill").first())
        .hasCSS("background-image", Pattern.compile(guest.replaceAll("[()]", ".") + " 100%"));

    page.getByLabel("Find nodes").focus();
    press("Tab");
    assertThat(card("a").locator(".tenants")).hasText("guest2 CPU");
    press("ArrowRight");
    assertThat(card("b")).containsText("unreachable");
  }

  @Test
  void theMapAndTheLedgerShowWhatOperatorsDidAndWhy() throws InterruptedException {
    join("b", 1);
    api.send("POST", "nodes/b/cordon", "reason: <b>new fan</b>");
    api.apply("queues: {guest: {dedicated_nodes: {node: b}}}");
    api.send("POST", "nodes/a/drain", "{reason: new kernel, deadline: 0s}");
    visit("/nodes");

    assertThat(page.locator(".node .remark"))
        .hasText(
            new String[] {"draining: new kernel", "cordoned: <b>new fan</b>; dedicated to guest"});
    assertThat(card("Nodes").locator(".note")).hasText("2 · 1 cordoned · 1 draining");
    page.getByLabel("Find nodes").fill("drain");
    assertThat(page.locator(".node")).hasCount(1);
    press("Tab");
    assertThat(card("a")).containsText("drainingnew kernel; deadline");

    link("Preemptions").first().click();
    assertThat(page.locator(".entry")).hasText(Pattern.compile("2 tasks.*new kernel.*drained$"));
  }

  @Test
  void theTimelineLinksVictimsToTheirClaimantAndTellsHowItEnded() throws InterruptedException {
    visit("/preemptions");
    assertThat(page.getByText("Nothing has been preempted")).isVisible();
    api.submit("name: claimant, queue: lab/owner, count: 2");
    List<ToAgent.Stop> stops =
        List.of(agent.expect(ToAgent.Stop.class), agent.expect(ToAgent.Stop.class));
    Locator entry = page.locator(".entry");
    assertThat(entry)
        .hasText(Pattern.compile("borrowerguest · 2 tasks→claimantlab/ownerguarantee–room held"));

    stops.forEach(stop -> agent.exit(stop.attempt(), 143, true));

    assertThat(entry).hasText(Pattern.compile("[0-9.]+ CPU·(s|min)started after"));
    assertThat(page.locator(".plan .link")).hasCount(1);
    page.locator(".plan .claim.started").click();
    assertThat(page.locator(".entry-details td td:text-is('preempted')")).hasCount(2);
    assertThat(page.locator(".entry-details").getByLabel("0 within the guarantee, 2 borrowed"))
        .isVisible();
    assertThat(card("Totals by queue").locator("tr:has-text('guest') td").nth(1)).hasText("2");
    link("claimant").click();
    assertThat(page.locator("h1")).hasText("claimant");
  }

  @Test
  void anEvictionHasAMeasurementInPlaceOfAClaimant() {
    String ledger =
        """
        "preemptions": [{"plan": "7", "at": 100, "cause": "memory use was 97%", "standings": [],
          "victims": [{"job": "1", "name": "borrower", "queue": "guest", "task": 0, "node": "a",
            "reason": "qos", "resources": {"cpu": 1}, "outcome": "preempted", "ended_at": 100,
            "lost": {"cpu": 30}}]}]
        """;
    visit("/");
    answer("**/preemptions?*", "{" + ledger + "}");
    answer("**/why", "{\"job\": " + api.get("jobs/1").body() + ", " + ledger + "}");

    link("Preemptions").first().click();
    assertThat(page.locator(".entry")).containsText("memory use was 97%QoS30 CPU·sevicted");
    assertThat(page.locator(".plan .victim")).hasCount(1);
    assertThat(page.locator(".plan .link")).hasCount(0);
    link("borrower").click();
    assertThat(card("Why")).containsText(": memory use was 97%");
  }

  @Test
  void aLargeClusterIsAMapOfSquaresThatASearchNamesAgain() throws InterruptedException {
    for (int n = 0; n < 150; n++) {
      join("spare-" + n, 1).disconnect();
    }
    visit("/nodes");
    assertThat(page.locator(".dense .node")).hasCount(151);
    assertThat(page.locator(".dense [data-node=a]"))
        .hasCSS("background-image", Pattern.compile("100%"));

    page.getByLabel("Find nodes").fill("spare-149");
    assertThat(page.locator(".node .name")).hasText("spare-149");
  }

  @Test
  void everyViewFitsANarrowWindowInEitherTheme() {
    visit("/");
    page.setViewportSize(360, 700);
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    api.submit("name: " + "long".repeat(20) + ", queue: lab/owner");

    List.of("/ .plot", "/nodes .node", "/jobs td", "/jobs/2 .log", "/preemptions .plan")
        .forEach(
            view -> {
              String[] pathAndContent = view.split(" ", 2);
              page.navigate(server.url() + "/#" + pathAndContent[0]);
              page.locator(pathAndContent[1]).first().waitFor();
              assertThat((int) page.evaluate("document.documentElement.scrollWidth"))
                  .as(view)
                  .isLessThanOrEqualTo(360);
            });
    assertThat(page.locator("body")).hasCSS("background-color", "rgb(15, 18, 22)");
    button("Use the light theme").click();
    page.reload();
    assertThat(page.locator("body")).hasCSS("background-color", "rgb(244, 245, 247)");
  }

  private void answer(String address, String body) {
    page.route(address, route -> route.fulfill(new Route.FulfillOptions().setBody(body)));
  }

  private Locator queue(String path) {
    return page.locator("[data-queue='" + path + "']");
  }
}
