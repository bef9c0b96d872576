package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.client.Query;
import dev.allot.api.client.Services;
import dev.allot.api.wire.Address;
import dev.allot.api.wire.AttemptStatus;
import dev.allot.cli.harness.Sandbox;
import dev.allot.core.job.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The example service on a real {@code up}. */
class ServicesIT {
  @AutoClose private final Sandbox box = new Sandbox();

  ServicesIT() throws IOException {}

  @Test
  void aServiceAnswersOnItsAddressesIsHealedAndScalesBothWays() throws IOException {
    assumeTrue(
        box.shell("command -v python3 || true").result().contains("python3"),
        "the example needs python3");
    box.up("--port-range", "29000-29399");
    String example = Sandbox.CHECKOUT.resolve("examples/service.yaml").toString();
    String id =
        box.allot(
                "submit",
                "-f",
                example,
                "--health-interval",
                "1s",
                "--health-failures",
                "1",
                "--health-timeout",
                "1m",
                "--retry-backoff",
                "10ms")
            .result();

    awaitHealthy(id, "0.1", "1.1");
    assertThat(box.allot("addresses", "hello", "--port", "http").result().lines())
        .allMatch(address -> address.matches(".*:29[0-3]\\d\\d"))
        .map(ServicesIT::get)
        .containsExactly("task 0, attempt 1", "task 1, attempt 1");

    Files.delete(box.file("site-1/index.html"));
    assertThat(box.allot("scale", id, "3").result()).endsWith("scaled from 2 to 3");
    assertThat(awaitHealthy(id, "0.1", "1.2", "2.1"))
        .map(it -> get(it.hostAndPort()))
        .containsExactly("task 0, attempt 1", "task 1, attempt 2", "task 2, attempt 1");
    AttemptStatus sick =
        box.client().attempts(id, Query.NONE.with("task", 1)).attempts().getFirst();
    assertThat(sick.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(sick.detail()).isEqualTo("its HTTP health check failed: the status was 404");

    box.allot("scale", id, "1").exits(0);
    assertThat(box.allot("addresses", id).result().lines().skip(1))
        .singleElement()
        .asString()
        .matches(id + " +0 +here +http +\\S+ +yes");
    Sandbox.await().until(() -> box.client().job(id).tasks().running() == 1);
  }

  /** Each is TASK.ATTEMPT. */
  private List<Address> awaitHealthy(String id, String... attempts) {
    Services services = new Services(box.client());
    return Sandbox.await()
        .until(
            () -> services.addressesOf(id, Query.NONE).addresses(),
            found ->
                found.stream()
                    .map(it -> it.task() + "." + it.attempt())
                    .toList()
                    .equals(List.of(attempts)));
  }

  private static String get(String address) throws IOException {
    try (InputStream page =
        URI.create("http://" + address + "/")
            .toURL()
            .openConnection(Proxy.NO_PROXY)
            .getInputStream()) {
      return new String(page.readAllBytes(), UTF_8).strip();
    }
  }
}
