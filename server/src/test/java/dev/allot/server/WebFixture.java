package dev.allot.server;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real server, and a real browser to look at it with. */
abstract class WebFixture extends ServerFixture {
  @RegisterExtension final Chromium chromium = new Chromium();

  Page page;

  /** Signs in by the link, and goes to a view such as {@code /jobs}. */
  void visit(String view) {
    page = chromium.open(server.signInLink());
    page.navigate(server.url() + "/#" + view);
  }

  Locator button(String name) {
    return page.getByRole(
        AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator link(String name) {
    return page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator card(String title) {
    return page.getByRole(
        AriaRole.REGION, new Page.GetByRoleOptions().setName(title).setExact(true));
  }

  void press(String... keys) {
    for (String key : keys) {
      page.keyboard().press(key);
    }
  }
}
