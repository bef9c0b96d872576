package dev.allot.sim.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.web.Assets;
import dev.allot.api.wire.Json;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Packs the report's template, everything that it refers to, and its data into one document. */
final class SingleFile {
  private static final String ENTRY = "report/main.js";
  private static final Pattern IMPORT = Pattern.compile("\\bfrom ?\"([a-z/.-]+)\";");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{([a-z/.-]+)}}");

  private SingleFile() {}

  static String of(Object data) {
    Map<String, String> modules = new TreeMap<>();
    addWithImports(ENTRY, modules);
    String importMap = Json.text(Map.of("imports", modules));
    String start = "import \"" + ENTRY + "\";";
    // One pass, so that nothing in the data is ever taken for a placeholder.
    return PLACEHOLDER
        .matcher(Assets.text("report/index.html"))
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    switch (found.group(1)) {
                      case "hashes" ->
                          Assets.policyHash(importMap) + " " + Assets.policyHash(start);
                      case "imports" -> importMap;
                      case "start" -> start;
                      // With no '<' in it, no text can end the element that holds it.
                      case "data" -> Json.text(data).replace("<", "\\u003c");
                      case String name when name.endsWith("/license") -> Assets.text(name);
                      case String name -> dataUrl(name);
                    }));
  }

  private static void addWithImports(String name, Map<String, String> modules) {
    if (!modules.containsKey(name)) {
      modules.put(name, dataUrl(name));
      IMPORT
          .matcher(Assets.text(name))
          .results()
          .forEach(found -> addWithImports(found.group(1), modules));
    }
  }

  private static String dataUrl(String name) {
    return "data:"
        + Assets.mediaType(name)
        + ";charset=utf-8;base64,"
        + Base64.getEncoder().encodeToString(Assets.text(name).getBytes(UTF_8));
  }
}
