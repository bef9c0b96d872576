package dev.allot.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.Texts;
import dev.allot.api.web.Assets;
import dev.allot.server.http.ApiError;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Routes;
import dev.allot.server.support.Hashes;
import io.javalin.http.HttpStatus;
import java.net.URI;
import java.util.regex.Pattern;

/** Serves the web page's files. They hold no data, so they need no token. */
public final class PageRoutes {
  private static final Pattern IMPORT_MAP =
      Pattern.compile("(?s)<script type=\"importmap\">(.*?)</script>");

  private final String index = Assets.text("page/index.html");
  private final String importMap =
      IMPORT_MAP.matcher(index).results().findFirst().orElseThrow().group(1);

  /** Only these files run or load, and no string can become markup. */
  private final String policy =
      String.join(
          "; ",
          "default-src 'none'",
          "script-src 'self' " + Assets.policyHash(importMap),
          "style-src 'self'",
          "img-src 'self'",
          "connect-src 'self'",
          "base-uri 'none'",
          "form-action 'none'",
          "frame-ancestors 'none'",
          "require-trusted-types-for 'script'");

  /** A browser sends no fragment to anybody, so the token is in no request, log or referrer. */
  public static URI signInLink(URI server, String token) {
    return URI.create(server + "/#token=" + token);
  }

  public void addTo(Routes routes) {
    routes.get(Audience.ANYONE, "/", call -> send(call, "text/html", index));
    routes.get(Audience.ANYONE, "/web/<file>", this::asset);
  }

  private void asset(Call call) {
    String name = call.pathPart("file");
    String text =
        Assets.find(name)
            .orElseThrow(
                () ->
                    new ApiError(
                        HttpStatus.NOT_FOUND, "the web page has no file " + Texts.quote(name)));
    send(call, Assets.mediaType(name), text);
  }

  private void send(Call call, String mediaType, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    call.replyHeader("Content-Security-Policy", policy);
    call.replyHeader("Referrer-Policy", "no-referrer");
    call.replyHeader("Cross-Origin-Opener-Policy", "same-origin");
    // Checked at every load, so that an upgrade never mixes old files with new.
    call.replyHeader("Cache-Control", "no-cache");
    call.replyUnlessKnown('"' + Hashes.sha256(bytes) + '"', mediaType + "; charset=utf-8", bytes);
  }
}
