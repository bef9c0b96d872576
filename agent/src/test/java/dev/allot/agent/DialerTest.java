package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.allot.api.agent.Protocol;
import dev.allot.api.client.Endpoint;
import dev.allot.api.tls.Network;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Which server an agent dials next, and after how long. */
class DialerTest {
  private static final URI A = URI.create("http://127.0.0.1:1");
  private static final URI B = URI.create("http://127.0.0.1:2");
  private static final URI LEADER = URI.create("http://127.0.0.1:3");

  @Test
  void aStandbysAnswerNamesTheNextServerIfTheTokenMayGoThere() throws IOException {
    assertThat(failureWhenSentTo(LEADER.toString()))
        .isInstanceOf(Dialer.Redirected.class)
        .hasMessageContaining(LEADER.toString());
    assertThat(failureWhenSentTo("http://elsewhere.invalid"))
        .isExactlyInstanceOf(IOException.class)
        .hasMessageContaining("where the token may not go");
  }

  @Test
  void onlyALapOrADeadEndCostsAPause() {
    try (Dialer dialer = new Dialer(new Endpoint(List.of(A, B), "t"))) {
      assertThat(dialer.moveOn(new ConnectException(), false)).isZero();
      assertThat(dialer.server()).isEqualTo(B);
      assertThat(dialer.moveOn(new ConnectException(), false)).isPositive();

      assertThat(dialer.moveOn(new Dialer.Redirected(LEADER), false)).isZero();
      assertThat(dialer.server()).isEqualTo(LEADER);
      assertThat(dialer.moveOn(new Dialer.Redirected(B), false)).isPositive();
      assertThat(dialer.server()).isEqualTo(A);
    }
  }

  @Test
  void oneServersRefusalIsNotTheClusters() {
    try (Dialer dialer = new Dialer(new Endpoint(List.of(A, B), "t"))) {
      dialer.moveOn(new Session.Refused("an old epoch"), false);
      assertThat(dialer.isRefusedByAll()).isFalse();
      dialer.moveOn(new Session.Refused("a bad token"), false);
      assertThat(dialer.isRefusedByAll()).isTrue();
    }
  }

  @Test
  void pausesAreSpreadShortDuringATakeoverAndLongerInAnOutage() {
    for (long outage : new long[] {0, 5_000, 15_000}) {
      assertThat(pauses(outage).getMin()).isBetween(500L, 550L);
      assertThat(pauses(outage).getMax()).isBetween(1_450L, 1_500L);
    }
    assertThat(pauses(3_600_000).getMin()).isBetween(2_000L, 2_100L);
    assertThat(pauses(3_600_000).getMax()).isBetween(5_900L, 6_000L);
  }

  private static LongSummaryStatistics pauses(long outageMillis) {
    Random random = new Random(1);
    return LongStream.range(0, 10_000)
        .map(_ -> Backoff.millis(outageMillis, false, random))
        .summaryStatistics();
  }

  private static Throwable failureWhenSentTo(String leader) throws IOException {
    HttpServer standby = HttpServer.create(new InetSocketAddress(Network.LOOPBACK.listen(), 0), 0);
    standby.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Location", leader + Protocol.PATH);
            exchange.sendResponseHeaders(307, -1);
          }
        });
    standby.start();
    URI url = Network.LOOPBACK.url(standby.getAddress().getPort());
    try (Dialer dialer = new Dialer(new Endpoint(url, "t"))) {
      return dialer.dial(new WebSocket.Listener() {}).handle((_, why) -> why).join().getCause();
    } finally {
      standby.stop(0);
    }
  }
}
