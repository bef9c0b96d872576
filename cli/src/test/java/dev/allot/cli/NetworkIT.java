package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.tls.Hosts;
import dev.allot.api.tls.Pin;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A server, an agent and a user that meet on this machine's network address. */
class NetworkIT {
  @Test
  void aUrlAndATokenAreAllThatAnotherHostNeeds() throws IOException {
    assumeFalse(Hosts.outward().isEmpty(), "this machine has only loopback");
    String address = Hosts.text(Hosts.outward().getFirst());
    try (Sandbox box = new Sandbox()) {
      box.server("--listen", address);
      String url = box.endpoint().url().toString();
      assertThat(url).startsWith("https://");
      String token = box.allot("token", "create", "--role", "agent").result();
      box.write("agent.token", token);
      box.export("ALLOT_URL", url);
      box.export("ALLOT_TOKEN", box.endpoint().token());

      Running agent =
          box.allot(
              "agent",
              "--server",
              url,
              "--token-file",
              "agent.token",
              "--data",
              "node",
              "--listen",
              address,
              "--port",
              "0");
      Running misled =
          box.allot(
              Map.of("ALLOT_TOKEN", Pin.attach(token, "0".repeat(64))),
              "agent",
              "--server",
              url,
              "--data",
              "misled");
      Running root = box.allot("certificate");
      Running gang = box.allot("run", "--gang", "--", "printenv", "MASTER_ADDR");

      assertThat(gang.result()).isEqualTo(address);
      assertThat(misled.exits(1).err()).contains("does not match the token's pin");
      assertThat(root.exits(0).out()).isEqualTo(Files.readString(box.data().resolve("ca.pem")));
      String metrics =
          agent.says("/metrics").out().replaceFirst("(?s).*Metrics are at ", "").strip();
      assertThat(metrics).startsWith("https://");

      assumeTrue(box.shell("command -v curl || true").result().contains("curl"), "needs curl");
      String script =
          """
          get() { curl -gs --noproxy '*' -o /dev/null -w '%%{http_code} ' "$@"; }
          get --cacert %1$s -H "Authorization: Bearer $ALLOT_TOKEN" $ALLOT_URL/metrics
          get --cacert node/ca.pem -H "Authorization: Bearer $(cat node/metrics.token)" %2$s
          get ${ALLOT_URL/https/http}/healthz
          """
              .formatted(root.outFile(), metrics);
      assertThat(box.shell(script).result()).isEqualTo("200 200 400");
    }
  }
}
