package dev.allot.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.allot.api.agent.Operation;
import org.junit.jupiter.api.Test;

class WebStorageTest extends WebFixture {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @Test
  void volumesPoolsAndOperationsAreLive() throws InterruptedException {
    FakeProvider provider = new FakeProvider(join("a", 2));
    visit("/");
    link("Storage").click();
    assertThat(card("Volumes")).containsText("No volumes");

    api.send("POST", "volumes", "{name: broken, size: 1Gi}");
    provider.end(provider.expect(Operation.Type.RESERVE), Operation.Outcome.FAILED, MARKUP);
    provider.finish(Operation.Type.UNRESERVE);
    String job = api.submit("volumes: [{name: data, path: d, size: 2Gi}]");
    provider.make();

    assertThat(card("Volumes").locator("tbody tr")).containsText("datareadydefault2 GiBfilesystem");
    assertThat(card("Pools")).containsText("8 GiB");
    assertThat(card("Operations")).containsText(MARKUP);
    assertThat(page.locator("main img")).hasCount(0);
    link("data").click();
    assertThat(card("Operations").locator("tbody tr")).hasCount(3);
    link(job).click();
    assertThat(page).hasURL(server.url() + "/#/jobs/" + job);
  }
}
