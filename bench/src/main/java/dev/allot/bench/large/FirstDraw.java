package dev.allot.bench.large;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import dev.allot.api.client.Endpoint;
import dev.allot.bench.Timings;
import dev.allot.bench.scheduling.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The web page in a real browser. */
final class FirstDraw {
  private static final List<String> FLAGS =
      List.of("--disable-gpu", "--disable-background-networking", "--disable-component-update");
  private static final double PATIENCE_MILLIS = 120_000;

  private FirstDraw() {}

  /** From the address to the overview's queues on the screen, each time with an empty cache. */
  static double millis(Path chromium, Endpoint server, int runs) {
    try (Playwright playwright =
        Playwright.create(
            new Playwright.CreateOptions()
                .setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")))) {
      Browser browser =
          playwright
              .chromium()
              .launch(new BrowserType.LaunchOptions().setExecutablePath(chromium).setArgs(FLAGS));
      return Timings.median(
          0,
          runs,
          () -> {
            try (BrowserContext profile = browser.newContext()) {
              profile.setDefaultTimeout(PATIENCE_MILLIS);
              Page page = profile.newPage();
              return Timings.millisOf(
                  () -> {
                    page.navigate(server.url() + "/#token=" + server.token());
                    // This looks at each frame, where a locator would back off.
                    page.waitForFunction(
                        "name => document.body.innerText.includes(name)", Workload.CLAIMANT);
                  });
            }
          });
    }
  }
}
