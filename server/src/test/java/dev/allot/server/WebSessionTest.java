package dev.allot.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.net.URI;
import org.junit.jupiter.api.Test;

class WebSessionTest extends WebFixture {
  @Test
  void theLinkSignsInAndItsTokenIsLeftNowhere() throws IOException {
    URI link = server.signInLink();
    String token = link.getFragment().substring("token=".length());
    page = chromium.open(link);

    assertThat(page.getByText("No node has joined yet")).isVisible();
    assertThat(page).hasURL(server.url() + "/#/");
    assertThat(chromium.requests())
        .isNotEmpty()
        .allSatisfy(
            address -> assertThat(address).startsWith(server.url() + "/").doesNotContain(token));
    assertThat(page.context().cookies()).isEmpty();
    assertThat(page.context().storageState()).doesNotContain(token);
    assertThat(storedBytes()).doesNotContain(token);

    Page second = chromium.open(server.url() + "/#/jobs");
    assertThat(second.getByText("No job has been submitted")).isVisible();
    button("Sign out").click();
    assertThat(second.getByLabel("Token")).isVisible();
  }

  @Test
  void withoutTheLinkItAsksForATokenAndSaysWhenTheServerIsAway() {
    page = chromium.open(server.url() + "/#/jobs");
    page.getByLabel("Token").fill("wrong");
    press("Enter");
    assertThat(page.getByText("did not accept that token")).isVisible();
    page.getByLabel("Token").fill(" " + server.adminToken() + " ");
    press("Enter");
    assertThat(page.getByText("No job has been submitted")).isVisible();

    int port = server.port();
    stop();
    assertThat(page.getByText("The server is not answering")).isVisible();
    start(ServerConfig.of(data, port));
    api.submit("name: afterwards");

    assertThat(link("afterwards")).isVisible();
    assertThat(page.getByText("The server is not answering")).isHidden();
  }

  @Test
  void aUserSeesLessOfAnothersJobAndIsSignedOutByRevocation() {
    String job = api.submit("name: theirs");
    api.addUser("alice", "");
    page = chromium.open(server.url() + "/#/jobs/" + job);
    page.getByLabel("Token").fill(api.issue("role: viewer").token());
    press("Enter");
    assertThat(page.getByText("good only for the metrics")).isVisible();
    page.getByLabel("Token").fill(api.issue("user: alice").token());
    press("Enter");

    assertThat(page.getByRole(AriaRole.BANNER)).containsText("alice");
    assertThat(card("Output")).containsText("the queue's administrators can read it");
    assertThat(button("Cancel job")).isHidden();

    api.send("DELETE", "users/alice/tokens", "");
    assertThat(page.getByText("it may have been revoked")).isVisible();
  }

  @Test
  void aHiddenTabAsksForNothing() {
    visit("/jobs");
    page.clock().install();
    page.reload();
    assertThat(page.getByText("No job has been submitted")).isVisible();

    setHidden(true);
    page.clock().runFor(1000);
    page.evaluate(
        "() => { const real = fetch; window.calls = 0; fetch = (...all) => (calls++, real(...all));"
            + " }");
    api.submit("name: meanwhile");
    page.clock().runFor(60_000);
    assertThat(page.evaluate("calls")).isEqualTo(0);

    setHidden(false);
    assertThat(link("meanwhile")).isVisible();
    assertThat(page.evaluate("calls")).isNotEqualTo(0);
  }

  /** A headless browser's tabs are always visible. */
  private void setHidden(boolean hidden) {
    page.evaluate(
        """
        value => {
          Object.defineProperty(document, 'hidden', {value, configurable: true});
          document.dispatchEvent(new Event('visibilitychange'));
        }\
        """,
        hidden);
  }
}
