package dev.allot.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.wire.Json;
import dev.allot.api.wire.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Single requests. {@link HttpURLConnection} starts far sooner than the JDK's newer client. */
final class Http {
  private static final int CONNECT_MILLIS = 10_000;

  /** Streams send a blank line every few seconds, so this bounds their silence too. */
  private static final int READ_MILLIS = 60_000;

  private final Supplier<Endpoint> endpoint;

  Http(Supplier<Endpoint> endpoint) {
    this.endpoint = endpoint;
  }

  <T> T call(
      String method,
      String path,
      Map<String, String> headers,
      byte @Nullable [] body,
      Class<T> type) {
    Endpoint server = endpoint.get();
    try (InputStream reply = send(server, method, path, headers, body)) {
      return Json.MAPPER.readValue(reply, type);
    } catch (IOException e) {
      throw broken(server, e);
    }
  }

  /** Hands over each line until {@code wantsMore} says no; an earlier end is a broken stream. */
  <T> void stream(String path, Class<T> type, Predicate<T> wantsMore) {
    Endpoint server = endpoint.get();
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(send(server, "GET", path, Map.of(), null), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.isBlank() && !wantsMore.test(Json.MAPPER.readValue(line, type))) {
          return;
        }
      }
      throw new IOException("the stream ended early");
    } catch (IOException e) {
      throw broken(server, e);
    }
  }

  private static InputStream send(
      Endpoint server,
      String method,
      String path,
      Map<String, String> headers,
      byte @Nullable [] body)
      throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) URI.create(server.url() + "/api/v1" + path).toURL().openConnection();
    http.setRequestMethod(method);
    http.setConnectTimeout(CONNECT_MILLIS);
    http.setReadTimeout(READ_MILLIS);
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Authorization", "Bearer " + server.token());
    http.setRequestProperty("Accept", "application/json, */*");
    headers.forEach(http::setRequestProperty);
    if (body != null) {
      http.setDoOutput(true);
      http.setRequestProperty("Content-Type", "application/json");
    }
    try {
      http.connect();
    } catch (IOException e) {
      throw new UnreachableException("cannot reach " + server + ": " + e.getMessage(), false, e);
    }
    if (body != null) {
      try (OutputStream out = http.getOutputStream()) {
        out.write(body);
      }
    }
    int status = http.getResponseCode();
    if (status / 100 == 2) {
      return http.getInputStream();
    }
    Problem problem = problem(server, http, status);
    if (status == HttpURLConnection.HTTP_UNAVAILABLE) {
      throw new UnreachableException(problem.detail(), true, null);
    }
    throw new ApiException(problem);
  }

  private static Problem problem(Endpoint server, HttpURLConnection http, int status)
      throws IOException {
    try (InputStream body = http.getErrorStream()) {
      if (body != null && String.valueOf(http.getContentType()).contains("problem+json")) {
        return Json.MAPPER.readValue(body, Problem.class);
      }
    }
    String detail = server + " answered with status " + status + "; is it an Allot server?";
    return new Problem(Problem.PLAIN, "Unexpected answer", status, detail, null, null);
  }

  private static UnreachableException broken(Endpoint server, IOException cause) {
    String why = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new UnreachableException("no answer from " + server + ": " + why, true, cause);
  }
}
