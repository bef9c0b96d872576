package dev.allot.api.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Scripts, styles and templates, by names such as {@code common/format.js}. Scripts import each
 * other by these names, which an import map turns into addresses on a server or inside a report.
 */
public final class Assets {
  private static final Pattern NAME = Pattern.compile("[a-z]+/[a-z-]+\\.[a-z]+");

  private record Library(String webJar, String file) {}

  private static final Map<String, Library> LIBRARIES =
      Map.of(
          "preact", new Library("preact", "dist/preact.module.js"),
          "preact/hooks", new Library("preact", "hooks/dist/hooks.module.js"),
          "preact/license", new Library("preact", "LICENSE"),
          "uplot", new Library("uplot", "dist/uPlot.esm.js"),
          "uplot/style.css", new Library("uplot", "dist/uPlot.min.css"),
          "uplot/license", new Library("uplot", "LICENSE"));

  private Assets() {}

  /** Empty for any text that is not the name of an asset. */
  public static Optional<String> find(String name) {
    Library library = LIBRARIES.get(name);
    if (library != null) {
      return read(
          "/META-INF/resources/webjars/%s/%s/%s"
              .formatted(library.webJar(), versionOf(library), library.file()));
    }
    return NAME.matcher(name).matches() ? read("/dev/allot/web/" + name) : Optional.empty();
  }

  public static String text(String name) {
    return find(name).orElseThrow(() -> new IllegalStateException(name + " is not packaged"));
  }

  public static String mediaType(String name) {
    return name.endsWith(".css")
        ? "text/css"
        : name.endsWith(".svg")
            ? "image/svg+xml"
            : name.endsWith(".html") || name.endsWith("/license")
                ? "text/plain"
                : "text/javascript";
  }

  /** What a Content-Security-Policy lists to allow exactly this inline script. */
  public static String policyHash(String script) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  private static String versionOf(Library library) {
    Properties pom = new Properties();
    try {
      pom.load(
          new StringReader(
              read("/META-INF/maven/org.webjars.npm/" + library.webJar() + "/pom.properties")
                  .orElseThrow()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return pom.getProperty("version");
  }

  private static Optional<String> read(String resource) {
    try (InputStream in = Assets.class.getResourceAsStream(resource)) {
      return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
