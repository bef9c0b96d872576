package dev.allot.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.allot.api.agent.Launch;
import dev.allot.api.agent.Signal;
import dev.allot.core.Millis;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.Tier;
import dev.allot.core.resource.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {
  private static final String EVERY_KEY =
      """
      name: train
      queue: research/vision
      command: [python, train.py, 010, no]
      resources: {cpu: 4, memory: 16Gi, tpu: 1}
      count: 4
      gang: true
      same: rack
      tier: production
      priority: -3
      time_limit: 12h
      constraints: {cuda: 12.10}
      retries: 2
      retry_backoff: 1m
      requeue: false
      signal: SIGUSR1
      grace: 2m
      directory: /data
      env: {SEED: 007, EMPTY: }
      output: out-{task}.log
      """;

  @Test
  void readsEveryKey() {
    JobFile job = read(EVERY_KEY);
    assertThat(job.spec())
        .isEqualTo(
            JobSpec.builder("train")
                .user("ada")
                .queue("research/vision")
                .resources(new Resources(Map.of("cpu", 4000L, "memory", 16L << 30, "tpu", 1L)))
                .count(4)
                .gang(true)
                .same("rack")
                .tier(Tier.PRODUCTION)
                .priority(-3)
                .timeLimit(12 * Millis.HOUR)
                .constraints(Constraints.exactly(Map.of("cuda", "12.10")))
                .retries(2)
                .retryBackoff(Millis.MINUTE)
                .requeue(false)
                .grace(2 * Millis.MINUTE)
                .build());
    assertThat(job.launch())
        .isEqualTo(
            new Launch(
                List.of("python", "train.py", "010", "no"),
                "/data",
                Map.of("SEED", "007", "EMPTY", ""),
                "out-{task}.log",
                Signal.USR1,
                false));
  }

  @Test
  void onlyTheCommandIsRequired() {
    assertThat(read("command: [/bin/true]"))
        .isEqualTo(
            new JobFile(
                JobSpec.builder("true").user("ada").build(),
                Launch.of(List.of("/bin/true")),
                List.of()));
  }

  @Test
  void readsBackWhatItWrites() throws Exception {
    for (JobFile job : List.of(read(EVERY_KEY), read("command: [\"\\e\"]"))) {
      assertThat(read(new ObjectMapper().writeValueAsString(job.toTree()))).isEqualTo(job);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          time-limit: 1h           | time-limit: unknown key; did you mean 'time_limit'?
          cpu: 2                   | cpu: unknown key; amounts go under 'resources'
          resources: {cpus: 2}     | resources.cpus: unknown resource; did you mean 'cpu'?
          resources: {mem: 2Gi}    | resources.mem: unknown resource; did you mean 'memory'?
          resources: {memroy: 2Gi} | resources.memroy: unknown resource; did you mean 'memory'?
          resources: {cpu:2}       | resources.cpu:2: write a colon and a space
          resources: {memory: 8GB} | resources.memory: '8GB' could count
          resources: {cpu: }       | resources.cpu: '' is not an amount
          resources: {cpu: 0}      | resources: must ask for something
          count: 0                 | count: must be from 1 to 1000000
          count: 1.5               | count: expected a whole number
          same: rack               | same: keeps a gang together
          tier: prodution          | tier: unknown value 'prodution'; did you mean 'production'?
          time_limit: 0s           | time_limit: must be above 0
          grace: never             | grace: cannot be 'never'
          queue: ../x              | queue: '../x' is not a queue's path
          name: "a\\nb"            | name: 'a\\nb' has a control character
          signal: TREM             | signal: unknown signal 'TREM'; did you mean 'TERM'?
          directory: work          | directory: the directory must be an absolute path
          env: {A: "\\0"}          | env.A: contains a NUL
          """)
  void errorsHaveFieldLineAndAdvice(String secondLine, String message) {
    assertThatThrownBy(() -> read("command: [x]\n" + secondLine))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("line 2: " + message);
  }

  @Test
  void aCommandIsNeverSplitOrGuessed() {
    assertThatThrownBy(() -> read("command: python a.py")).hasMessageContaining("must be a list");
    assertThatThrownBy(() -> read("command: []")).hasMessageContaining("must name a program");
    assertThatThrownBy(() -> read("name: x")).hasMessageContaining("command: is required");
    assertThatThrownBy(() -> read("{\"command\": [\"x\", null]}"))
        .hasMessageContaining("command[1]: expected a value");
  }

  @ParameterizedTest
  @CsvSource({"env: KEY=hunter2", "env: {KEY=hunter2}", "env: [KEY=hunter2]"})
  void errorsDoNotQuoteTheEnvironment(String line) {
    assertThatThrownBy(() -> read("command: [x]\n" + line))
        .hasMessageStartingWith("line 2: env")
        .hasMessageNotContaining("hunter2");
  }

  private static JobFile read(String text) {
    return JobFile.read(JobFile.document(text.getBytes(UTF_8)), "ada");
  }
}
