package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.agent.Protocol;
import dev.allot.api.wire.TokenIssued;
import dev.allot.api.wire.TokenList;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.WebSocketHandshakeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every route, tried by every kind of caller. A route that has no row here fails the test. */
class AccessTableTest extends ServerFixture {
  /**
   * The job, volume and token that a path names are the owner's, in a queue to which only the owner
   * may submit. Other refusals than 401 and 403 come after the caller was let in: the job is not
   * running, there is no pool, the volume is in use, there is no such node.
   */
  private static final String TABLE =
      """
      route                               nobody revoked agent viewer stranger queue-admin owner admin
      GET    /                                   200 200 200 200 200 200 200 200
      GET    /web/<file>                         200 200 200 200 200 200 200 200
      GET    /healthz                            200 200 200 200 200 200 200 200
      GET    /metrics                            401 401 403 200 200 200 200 200
      GET    /metrics/snapshot                   401 401 403 200 200 200 200 200
      GET    /vars                               401 401 403 200 200 200 200 200
      GET    /vars.json                          401 401 403 200 200 200 200 200
      GET    /jmx                                401 401 403 200 200 200 200 200
      GET    /api/v1/agent                       401 401 101 403 403 403 403 101
      GET    /api/v1/openapi.yaml                401 401 403 403 200 200 200 200
      POST   /api/v1/jobs                        401 401 403 403 403 201 201 201
      GET    /api/v1/jobs                        401 401 403 403 200 200 200 200
      GET    /api/v1/jobs/{id}                   401 401 403 403 200 200 200 200
      DELETE /api/v1/jobs/{id}                   401 401 403 403 403 200 200 200
      GET    /api/v1/jobs/{id}/watch             401 401 403 403 200 200 200 200
      GET    /api/v1/jobs/{id}/attempts          401 401 403 403 200 200 200 200
      GET    /api/v1/jobs/{id}/why               401 401 403 403 200 200 200 200
      GET    /api/v1/jobs/{id}/logs              401 401 403 403 403 200 200 200
      GET    /api/v1/jobs/{id}/logs/watch        401 401 403 403 403 200 200 200
      POST   /api/v1/jobs/{id}/terminals/{name}  401 401 403 403 403 403 409 409
      POST   /api/v1/jobs/{id}/preempt           401 401 403 403 403 409 403 409
      POST   /api/v1/jobs/{id}/scale             401 401 403 403 403 409 409 409
      GET    /api/v1/jobs/{id}/addresses         401 401 403 403 409 409 409 409
      GET    /api/v1/addresses                   401 401 403 403 400 400 400 400
      GET    /api/v1/targets                     401 401 403 200 200 200 200 200
      POST   /api/v1/jobs/{id}/hold              401 401 403 403 403 200 200 200
      POST   /api/v1/jobs/{id}/release           401 401 403 403 403 200 200 200
      POST   /api/v1/jobs/{id}/priority          401 401 403 403 403 200 200 200
      POST   /api/v1/jobs/{id}/rerun             401 401 403 403 403 409 409 409
      GET    /api/v1/usage                       401 401 403 403 200 200 200 200
      GET    /api/v1/queues                      401 401 403 403 200 200 200 200
      PUT    /api/v1/queues                      401 401 403 403 403 403 403 200
      GET    /api/v1/queues/config               401 401 403 403 200 200 200 200
      GET    /api/v1/queues/history              401 401 403 403 200 200 200 200
      GET    /api/v1/nodes                       401 401 403 403 200 200 200 200
      GET    /api/v1/nodes/{name}                401 401 403 403 404 404 404 404
      POST   /api/v1/nodes/{name}/cordon         401 401 403 403 403 403 403 404
      POST   /api/v1/nodes/{name}/drain          401 401 403 403 403 403 403 404
      POST   /api/v1/nodes/{name}/resume         401 401 403 403 403 403 403 404
      DELETE /api/v1/nodes/{name}                401 401 403 403 403 403 403 404
      GET    /api/v1/events                      401 401 403 403 200 200 200 200
      GET    /api/v1/events/watch                401 401 403 403 200 200 200 200
      GET    /api/v1/preemptions                 401 401 403 403 200 200 200 200
      GET    /api/v1/preemptions/sums            401 401 403 403 200 200 200 200
      POST   /api/v1/volumes                     401 401 403 403 403 409 409 409
      GET    /api/v1/volumes                     401 401 403 403 200 200 200 200
      GET    /api/v1/volumes/{name}              401 401 403 403 200 200 200 200
      DELETE /api/v1/volumes/{name}              401 401 403 403 403 409 409 409
      GET    /api/v1/pools                       401 401 403 403 200 200 200 200
      GET    /api/v1/operations                  401 401 403 403 200 200 200 200
      GET    /api/v1/whoami                      401 401 200 200 200 200 200 200
      GET    /api/v1/users                       401 401 403 403 403 403 403 200
      POST   /api/v1/users                       401 401 403 403 403 403 403 201
      GET    /api/v1/users/{name}                401 401 403 403 403 403 403 200
      POST   /api/v1/users/{name}                401 401 403 403 403 403 403 200
      DELETE /api/v1/users/{name}                401 401 403 403 403 403 403 200
      DELETE /api/v1/users/{name}/tokens         401 401 403 403 403 403 403 200
      GET    /api/v1/tokens                      401 401 403 403 200 200 200 200
      POST   /api/v1/tokens                      401 401 403 403 403 403 201 201
      DELETE /api/v1/tokens/{id}                 401 401 403 403 404 404 200 200
      """;

  private static final String QUEUES =
      "queues: {lab: {access: {submit: [owner], administer: ['group:leads']}}}";

  private static final Map<String, String> BODIES =
      Map.of(
          "POST /api/v1/jobs/{id}/priority",
          "priority: -1",
          "POST /api/v1/jobs",
          "{command: ['true'], queue: lab}",
          "POST /api/v1/jobs/{id}/terminals/{name}",
          "{\"type\": \"open\", \"command\": [\"sh\"]}",
          "POST /api/v1/jobs/{id}/preempt",
          "reason: repairs",
          "POST /api/v1/jobs/{id}/scale",
          "count: 2",
          "PUT /api/v1/queues",
          QUEUES,
          "POST /api/v1/volumes",
          "{name: more, queue: lab, size: 1Gi}",
          "POST /api/v1/users",
          "name: added",
          "POST /api/v1/users/{name}",
          "groups: [more]",
          "POST /api/v1/tokens",
          "user: owner");

  private final Map<String, String> tokens = new HashMap<>();
  private Api owner;
  private int usersMade;

  @Test
  void everyRouteAnswersEveryCallerAsTheTableSays() throws IOException {
    List<List<String>> lines = TABLE.lines().map(line -> List.of(line.split(" +", -1))).toList();
    List<String> callers = lines.getFirst().subList(1, lines.getFirst().size());
    List<List<String>> rows = lines.subList(1, lines.size());
    assertThat(rows)
        .map(row -> row.get(0) + " " + row.get(1))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    server.routes().all().stream().map(each -> each.method() + " " + each.path()),
                    Stream.of("GET " + Protocol.PATH))
                .toList());
    setUpCallers();

    List<String> wrong = new ArrayList<>();
    for (List<String> row : rows) {
      for (int column = 0; column < callers.size(); column++) {
        int status = attempt(row.get(0), row.get(1), tokens.get(callers.get(column)));
        if (status != Integer.parseInt(row.get(column + 2))) {
          wrong.add(
              "%s %s by %s: %d".formatted(row.get(0), row.get(1), callers.get(column), status));
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  private void setUpCallers() {
    api.apply(QUEUES);
    owner = api.addUser("owner", "");
    api.addUser("stranger", "groups: [others]");
    api.addUser("queue-admin", "groups: [leads]");
    Stream.of("owner", "stranger", "queue-admin")
        .forEach(user -> tokens.put(user, api.issue("user: " + user).token()));
    Stream.of("agent", "viewer", "admin")
        .forEach(role -> tokens.put(role, api.issue("role: " + role).token()));
    TokenIssued revoked = api.issue("role: admin");
    api.send("DELETE", "tokens/" + revoked.status().id(), "").as(TokenList.class);
    tokens.put("revoked", revoked.token());
    owner.submit("queue: lab, volumes: [{name: data, path: data, size: 1Gi}]");
  }

  private int attempt(String method, String route, String token) throws IOException {
    if (route.equals(Protocol.PATH)) {
      return connect(token == null ? "" : token);
    }
    HttpRequest.Builder request =
        api.anonymous(freshPath(route))
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(
                    BODIES.getOrDefault(method + " " + route, "{}")));
    return api.statusOf(
        token == null ? request : request.header("Authorization", "Bearer " + token));
  }

  private int connect(String token) {
    try {
      new FakeAgent(api, token).disconnect();
      return 101;
    } catch (CompletionException e) {
      return ((WebSocketHandshakeException) e.getCause()).getResponse().statusCode();
    }
  }

  /** Each attempt gets a job, user or token that no earlier one has touched. */
  private String freshPath(String route) {
    String path = route;
    if (route.contains("/jobs/{id}")) {
      path = route.replace("{id}", owner.submit("queue: lab"));
    } else if (route.contains("/tokens/{id}")) {
      path = route.replace("{id}", owner.issue("").status().id());
    } else if (route.contains("/users/{name}")) {
      String name = "user" + ++usersMade;
      api.addUser(name, "");
      path = route.replace("{name}", name);
    }
    return path.replace("{name}", "data").replace("<file>", "page/main.js");
  }
}
