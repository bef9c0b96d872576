package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.Problem;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ErrorsTest extends ServerFixture {
  @Test
  void aBadDocumentGetsItsFieldItsLineAndASuggestion() {
    Problem key = api.send("POST", "jobs", "command: [a]\nprioirty: 1").problem(400);
    Problem queue =
        api.send("POST", "jobs", "{\n\"command\": [\"a\"],\n\"queue\": \"defualt\"}").problem(400);

    assertThat(List.of(key, queue))
        .extracting(Problem::field, Problem::line)
        .containsExactly(tuple("prioirty", 2), tuple("queue", 3));
    assertThat(key.detail()).contains("'priority'");
    assertThat(queue.detail()).contains("'default'");
    assertThat(api.events(""))
        .extracting(EventLine::type, EventLine::queue)
        .containsExactly(tuple("rejected", "defualt"));
  }

  @Test
  void aBadParameterIsNamed() {
    api.submit("count: 2");
    Map.of(
            "jobs?stat=running", "stat",
            "jobs?state=runing", "state",
            "jobs?limit=0", "limit",
            "jobs?limit=1&limit=2", "limit",
            "jobs?cursor=99999999999999999999", "cursor",
            "jobs/1/attempts?cursor=x", "cursor",
            "jobs/1/logs?task=2", "task",
            "jobs/1/logs/watch?resume=1_2", "resume",
            "events/watch?after=-1", "after",
            "preemptions?since=yesterday", "since")
        .forEach((path, field) -> assertThat(api.get(path).problem(400).field()).isEqualTo(field));
    assertThat(api.get("jobs?search=%ff").problem(400).detail()).contains("UTF-8");
    // A mistyped dry run must not become a real one.
    assertThat(api.send("POST", "jobs?dryrun=true", "command: [a]").problem(400).detail())
        .contains("'dry_run'");
    assertThat(api.jobIds("")).hasSize(1);
  }

  @Test
  void whatDoesNotExistIsAProblemToo() {
    Stream.of(
            "jobs/7",
            "jobs/x",
            "jobs/0/watch",
            "jobs/7/why",
            "jobs/7/logs/watch",
            "nothing",
            "/nothing")
        .forEach(path -> api.get(path).problem(404));
    api.send("DELETE", "jobs/7", "").problem(404);
    Api.Reply wrongMethod = api.send("PUT", "jobs", "");

    wrongMethod.problem(405);
    assertThat(wrongMethod.response().headers().firstValue("Allow").orElseThrow())
        .contains("GET", "POST");
    api.send(api.request("GET", "jobs", "").header("X-Long", "x".repeat(40_000))).problem(431);
  }

  @Test
  void aBodyPastTheLimitIsRefusedWithOrWithoutALength() {
    byte[] body = new byte[5000];

    assertThat(api.send("POST", "tokens", new String(body, UTF_8)).problem(413).detail())
        .contains("4Ki");
    api.send(
            api.request("POST", "tokens", "")
                .POST(
                    HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))))
        .problem(413);
  }
}
