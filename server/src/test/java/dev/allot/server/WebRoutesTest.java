package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.wire.UsageHistory;
import java.net.http.HttpHeaders;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the page is served, seen without a browser. */
class WebRoutesTest extends ServerFixture {
  @Test
  void thePageComesWithAStrictPolicy() {
    HttpHeaders headers = api.send(api.anonymous("/")).response().headers();

    assertThat(headers.firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for")
        .doesNotContain("unsafe", "*", "data:");
    assertThat(headers.firstValue("Referrer-Policy")).hasValue("no-referrer");
  }

  @Test
  void aFileIsSentOnlyOnceAndNothingElseIsAFile() {
    String tag =
        api.send(api.anonymous("/web/uplot")).response().headers().firstValue("ETag").orElseThrow();

    assertThat(api.send(api.anonymous("/web/uplot").header("If-None-Match", tag)).status())
        .isEqualTo(304);
    Stream.of("page", "page/absent.js", "server/openapi.yaml", "page/main.js/more")
        .forEach(name -> api.send(api.anonymous("/web/" + name)).problem(404));
  }

  @Test
  void aLinksTokenEndsWithItsServer() {
    String bearer = server.signInLink().getFragment().replace("token=", "Bearer ");
    assertThat(api.send(api.anonymous("nodes").header("Authorization", bearer)).status())
        .isEqualTo(200);

    restart();

    api.send(api.anonymous("nodes").header("Authorization", bearer)).problem(401);
  }

  @Test
  void useIsSampledWithNobodyLooking() throws InterruptedException {
    join("a", 2);
    api.apply(TWO_TEAMS);
    api.submit("queue: guest, count: 3");

    eventually()
        .untilAsserted(
            () -> {
              UsageHistory history =
                  api.get("queues/history?queues=root,guest,absent&span=1h").as(UsageHistory.class);
              assertThat(history.queues().get(0).limit()).endsWith(2f);
              assertThat(history.queues().get(1).use()).endsWith(2f).hasSameSizeAs(history.times());
              assertThat(history.queues().get(1).waiting()).endsWith(1f);
              assertThat(history.queues().get(1).limit()).containsOnlyNulls();
              assertThat(history.queues().get(2).use()).containsOnlyNulls();
            });
    assertThat(api.get("queues/history?span=soon").problem(400).field()).isEqualTo("span");
    assertThat(api.get("queues/history?queues=" + "q,".repeat(16)).problem(400).field())
        .isEqualTo("queues");
  }
}
