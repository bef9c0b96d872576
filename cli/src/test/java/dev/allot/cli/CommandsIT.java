package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.wire.Json;
import dev.allot.cli.harness.Running;
import dev.allot.cli.harness.Sandbox;
import dev.allot.core.job.JobState;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The everyday commands, against one {@code up} that they find by themselves. */
class CommandsIT {
  @AutoClose private static Sandbox box;
  private static Running up;

  @BeforeAll
  static void up() throws IOException {
    box = new Sandbox();
    up = box.up("--config", Sandbox.CHECKOUT.resolve("examples/queues.yaml").toString());
  }

  @Test
  void aJobFromSubmissionToItsLogs() throws IOException {
    String example = Sandbox.CHECKOUT.resolve("examples/hello.yaml").toString();
    String id = box.allot("submit", "-f", example, "--count", "2", "-e", "GREETING=hi").result();
    assertThat(box.allot("wait", id).result()).isEqualTo("job " + id + " succeeded: 2 succeeded");
    assertThat(box.allot("logs", id, "--task", "1").result()).isEqualTo("hi from task 1 on here");
    assertThat(box.allot("status", id).result())
        .containsPattern("State +succeeded")
        .containsPattern("1 +1 +here .* finished +0");
    assertThat(box.allot("status", id, "--json").json().at("/tasks/succeeded").asInt())
        .isEqualTo(2);
    assertThat(box.allot("jobs", "--search", "hello").result())
        .containsPattern(id + " +hello +default +succeeded");
    assertThat(box.allot("events", "--job", id).result()).contains("submitted", "job_ended");
    List<String> types = new ArrayList<>();
    for (String line : box.allot("events", "--job", id, "--json").result().lines().toList()) {
      types.add(Json.MAPPER.readTree(line).get("type").asText());
    }
    assertThat(types)
        .containsExactly("submitted", "started", "started", "finished", "finished", "job_ended");
  }

  @Test
  void aJobThatCannotStartIsExplainedAndCancelled() throws IOException {
    Running submit = box.allot("submit", "--cpu", "64", "true");
    String id = submit.result();
    assertThat(submit.err()).contains("warning");
    assertThat(box.allot("why", id).result()).contains("In the way:", "cpu");
    box.allot("wait", "--timeout", "100ms", id).exits(1).says("still not over");
    box.allot("cancel", id, "999999").exits(2);
    assertThat(box.client().job(id).state()).isEqualTo(JobState.PENDING);
    assertThat(box.allot("cancel", id).result()).isEqualTo("job " + id + " cancelled");
    box.allot("wait", id).exits(1);
  }

  @Test
  void listingsAreTablesOrJson() throws IOException {
    assertThat(box.allot("nodes").result()).containsPattern("here +ready");
    assertThat(box.allot("nodes", "--json").json().at("/0/resources/cpu").asInt()).isEqualTo(4);
    assertThat(box.allot("queues").result()).containsPattern("research/vision +- +cpu=1 ");
    assertThat(box.allot("queues", "--json").json().findValuesAsText("path")).contains("research");
    assertThat(box.allot("preemptions", "--json", "--since", "2020-01-01").result())
        .isEqualTo("[]");
    assertThat(box.allot("status").result()).contains("cpu=0/4");
    assertThat(box.shell("$ALLOT queues --config | $ALLOT apply -").result()).startsWith("Applied");
  }

  @Test
  void jsonListsEveryJobAndATableTheLatest() throws IOException {
    for (int i = 0; i < 1005; i++) {
      box.submit("true", "name: many", "resources: {absent: 1}");
    }
    assertThat(box.allot("jobs", "--search", "many", "--json").json().findValuesAsText("id"))
        .hasSize(1005)
        .doesNotHaveDuplicates();
    assertThat(box.allot("jobs", "--search", "many").says("--all").result()).hasLineCount(51);
    assertThat(
            box.allot("events", "--json")
                .result()
                .lines()
                .filter(line -> line.contains("\"many\"")))
        .hasSize(1005);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          staus                       | did you mean 'status'?
          run --mem 1Gi true          | did you mean '--memory'?
          run --memory 8G true        | --memory: '8G' could count in 1024s or in 1000s; write 8Gi
          submit --queue defualt true | --queue: .*did you mean 'default'?
          submit -f job.yaml          | job.yaml: line 2: queue: .*did you mean 'analytics'?
          submit job.yaml             | write -f job.yaml
          submit -f missing.yaml      | missing.yaml: no such file
          apply queues.yaml           | queues.yaml: line 3: queues.b.
          status 999999               | 999999
          up --resources cpus=2       | --resources cpus: unknown resource; did you mean 'cpu'?
          """)
  void badInputGetsOneLineAndExitCode2(String command, String message) throws IOException {
    box.write("job.yaml", "command: [x]\nqueue: analytcs\n");
    box.write("queues.yaml", "queues:\n  default:\n  b: {guarantee: {cpu: 2}, limit: {cpu: 1}}\n");
    Running refused = box.allot(command.split(" ", -1)).exits(2);
    assertThat(refused.out()).isEmpty();
    assertThat(refused.err()).hasLineCount(1).containsPattern(message);
  }

  @Test
  void noListingShowsSecretsOrControlCharacters() throws IOException {
    String id =
        box.allot(
                Map.of("API_KEY", "hunter2"),
                "submit",
                "sh",
                "-c",
                "test ${#API_KEY} = 7",
                "\033[2J")
            .result();
    Running all =
        box.shell(
            """
            set -e; $ALLOT wait %s
            for json in '' --json; do
              $ALLOT status %1$s $json; $ALLOT why %1$s $json; $ALLOT jobs $json; $ALLOT events $json
            done
            """
                .formatted(id));
    String token = box.endpoint().token();
    assertThat(all.exits(0).toString() + up)
        .contains("[2J")
        .doesNotContain("hunter2", token, "\033");
    assertThat(box.shell("grep -rlF -e " + token + " " + box.data() + " $XDG_STATE_HOME").result())
        .isEqualTo(box.data().resolve("admin.token").toString());
    assertThat(Files.getPosixFilePermissions(box.data().resolve("admin.token")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void theLocalTokenGoesOnlyToItsOwnServer() throws IOException {
    box.allot(Map.of("ALLOT_URL", box.endpoint().url() + "/"), "nodes").exits(0);
    box.allot(Map.of("ALLOT_TOKEN", "wrong"), "nodes").exits(1).says("ALLOT_TOKEN");
    try (ServerSocketChannel other = ServerSocketChannel.open()) {
      other
          .bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
          .configureBlocking(false);
      String url = "http://127.0.0.1:" + other.socket().getLocalPort();
      box.allot(Map.of("ALLOT_URL", url), "nodes").exits(1).says("set ALLOT_TOKEN");
      assertThat(other.accept()).isNull();
    }
  }

  @Test
  void aSecondServerOnTheSameDataIsRefusedAndDisturbsNothing() throws IOException {
    assertThat(box.allot("up", "--port", "0", "--data", box.data().toString()).exits(1).err())
        .hasLineCount(1);
    assertThat(box.allot("run", "echo", "still up").result()).isEqualTo("still up");
  }

  @Test
  void theLauncherWorksThroughALinkAndCompletionKnowsTheOptions() throws IOException {
    String script =
        """
        ln -s $ALLOT link && source <(./link completion)
        COMP_WORDS=(allot submit --dry) COMP_CWORD=2 COMP_LINE='allot submit --dry'
        _complete_allot; echo "${COMPREPLY[@]}"
        """;
    assertThat(box.shell(script).result()).isEqualTo("--dry-run");
  }
}
