package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A fresh profile for each test, in one Chromium from the PATH. A test fails if a script throws, or
 * if anything breaks the page's security policy.
 */
final class Chromium implements BeforeEachCallback, AfterEachCallback {
  private static final double PATIENCE_MILLIS = 60_000;
  private static final List<String> FLAGS =
      List.of(
          "--disable-gpu",
          "--disable-quic",
          "--no-first-run",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync");

  private record Running(Playwright playwright, Browser browser) implements AutoCloseable {
    @Override
    public void close() {
      playwright.close();
    }
  }

  private final List<String> faults = new ArrayList<>();
  private final List<String> requests = new ArrayList<>();
  private BrowserContext profile;

  Page open(Object address) {
    Page page = profile.newPage();
    page.navigate(address.toString());
    return page;
  }

  /** The address of everything that has been fetched. */
  List<String> requests() {
    return requests;
  }

  @Override
  public void beforeEach(ExtensionContext test) {
    Optional<Path> program =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(directory -> Path.of(directory, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    if ("true".equals(System.getenv("CI"))) {
      assertThat(program).as("chromium on the PATH").isPresent();
    }
    assumeTrue(program.isPresent(), "there is no chromium on the PATH");
    Running running =
        test.getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(Running.class, _ -> launch(program.get()), Running.class);
    profile = running.browser().newContext();
    profile.setDefaultTimeout(PATIENCE_MILLIS);
    profile.onRequest(request -> requests.add(request.url()));
    profile.onWebError(error -> faults.add(error.error()));
    profile.onConsoleMessage(
        message -> {
          // Tests provoke refusals and outages, and the browser notes each one.
          if (message.type().equals("error")
              && !message.text().startsWith("Failed to load resource")) {
            faults.add(message.text());
          }
        });
  }

  @Override
  public void afterEach(ExtensionContext test) {
    if (profile != null) {
      profile.close();
    }
    assertThat(faults).isEmpty();
  }

  private static Running launch(Path program) {
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    Playwright playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    try {
      return new Running(
          playwright,
          playwright
              .chromium()
              .launch(new BrowserType.LaunchOptions().setExecutablePath(program).setArgs(FLAGS)));
    } catch (RuntimeException e) {
      playwright.close();
      throw e;
    }
  }
}
