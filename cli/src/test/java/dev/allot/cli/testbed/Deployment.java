package dev.allot.cli.testbed;

import static dev.allot.cli.harness.Sandbox.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.client.Client;
import dev.allot.api.client.Endpoint;
import dev.allot.api.tls.Trust;
import dev.allot.api.wire.NodeStatus;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import dev.allot.server.PrivatePostgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Three servers on PostgreSQL and three nodes, set up as docs/deployment.md says. */
public final class Deployment {
  public static final List<String> SERVERS = List.of("head1", "head2", "head3");
  public static final List<String> NODES = List.of("node1", "node2", "node3");
  public static final int NODE_CPUS = 4;

  private static final String ADMIN_TOKEN = "head1/admin.token";
  private static final Duration SILENCE = Duration.ofSeconds(5);

  private final Sandbox box;
  private final Wiring wiring;
  private final PrivatePostgres database;
  private final Map<String, Running> present = new HashMap<>();
  private final List<Map.Entry<String, Running>> everStarted = new ArrayList<>();
  private Endpoint endpoint;
  private HttpClient https;

  public Deployment(Sandbox box) throws IOException {
    this.box = box;
    wiring = new Wiring(box, SERVERS, NODES);
    database = new PrivatePostgres("db");
    box.export("STORE", database.newDatabase());
  }

  /** Returns when every server is up and every node has joined. */
  public void start(String queueFile) throws IOException {
    startServer("head1", "").says("allot agent --server https://head1:7470,OTHER_SERVERS");
    startServer("head2", "");
    startServer("head3", "");
    String token = Files.readString(box.file(ADMIN_TOKEN)).strip();
    endpoint = new Endpoint(SERVERS.stream().map(Deployment::urlOf).toList(), token);
    https = HttpClient.newBuilder().sslContext(Trust.of(token)).build();

    box.export("ALLOT_URL", String.join(",", SERVERS));
    box.export("ALLOT_TOKEN_FILE", ADMIN_TOKEN);
    box.shell("umask 077; \"$ALLOT\" token create --role agent > agent.token").exits(0);
    for (String node : NODES) {
      // Cgroups would outlast the enclosure.
      start(
          node,
          "agent --server $ALLOT_URL --token-file agent.token --resources cpu=%d --isolation none"
              .formatted(NODE_CPUS));
    }
    NODES.forEach(node -> present.get(node).says("Joined as " + node));
    box.write("queues.yaml", queueFile);
    box.allot("apply", "queues.yaml").exits(0);
    awaitWhole();
  }

  public Running startServer(String host, String options) throws IOException {
    return start(
        host, "server --listen 0.0.0.0 --advertise $(hostname) --store \"$STORE\" " + options);
  }

  public Running on(String host) {
    return present.get(host);
  }

  public Wiring wiring() {
    return wiring;
  }

  public PrivatePostgres database() {
    return database;
  }

  /** An admin's, which has all three URLs. */
  public Client client() {
    return new Client(() -> endpoint, _ -> {});
  }

  /** Waits until one of these servers leads. */
  public String awaitLeaderAmong(List<String> servers) {
    return await()
        .until(
            () -> servers.stream().filter(host -> healthOf(host).equals("ok")).findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  /** Waits until one server leads, two stand by, and every node is ready. */
  public void awaitWhole() {
    await()
        .untilAsserted(
            () ->
                assertThat(SERVERS.stream().map(this::healthOf))
                    .containsExactlyInAnyOrder("ok", "standby", "standby"));
    awaitNodes();
  }

  public void awaitNodes() {
    Client client = client();
    await()
        .untilAsserted(
            () ->
                assertThat(client.patiently(client::nodes).nodes())
                    .extracting(NodeStatus::state)
                    .hasSameSizeAs(NODES)
                    .containsOnly(NodeStatus.State.READY));
  }

  /** One exchange with one server, or empty if it does not answer. */
  public Optional<HttpResponse<String>> ask(
      String host, String path, UnaryOperator<HttpRequest.Builder> details) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(urlOf(host).resolve(path))
            .timeout(SILENCE)
            .header("Authorization", "Bearer " + endpoint.token());
    try {
      return Optional.of(https.send(details.apply(request).build(), BodyHandlers.ofString()));
    } catch (IOException silent) {
      return Optional.empty();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** The first body that {@code exchange} gets from the leader, which may change meanwhile. */
  public String fromLeader(Function<String, Optional<HttpResponse<String>>> exchange) {
    return await()
        .until(
            () ->
                exchange
                    .apply(awaitLeaderAmong(SERVERS))
                    .filter(reply -> reply.headers().firstValue(Endpoint.STANDBY_HEADER).isEmpty())
                    .filter(reply -> reply.statusCode() != 503),
            Optional::isPresent)
        .orElseThrow()
        .body();
  }

  /** What all servers and agents have written to standard error. */
  public String logs() {
    return everStarted.stream()
        .map(it -> "--- " + it.getKey() + "\n" + it.getValue().err())
        .collect(Collectors.joining());
  }

  private String healthOf(String host) {
    return ask(host, "/healthz", it -> it).map(reply -> reply.body().strip()).orElse("silent");
  }

  private Running start(String host, String arguments) throws IOException {
    Running process = wiring.allot(host, arguments + " --data " + host);
    present.put(host, process);
    everStarted.add(Map.entry(host, process));
    return process;
  }

  private static URI urlOf(String host) {
    return URI.create("https://" + host + ":7470");
  }
}
