package dev.allot.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.wire.Json;
import dev.allot.core.job.Constraints;
import dev.allot.core.job.Dependency;
import dev.allot.core.job.JobSpec;
import dev.allot.core.job.OnLostNode;
import dev.allot.core.job.TaskRange;
import dev.allot.core.quota.QueueAccess;
import dev.allot.core.quota.QueueConfig;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's course and constraints, and a queue's access. */
class KeysTest {
  @Test
  void readsACourseAndConstraints() {
    JobSpec spec =
        job("count: 9, after: {either: [3, 1], failure: 2, success: [1, 1]}, max_running: 2, hold:"
                + " true, only: [7, 0-2, 1-3], on_lost_node: replace, constraints: {rack: {one_of:"
                + " [a, b], not: b, at_most: 2}}")
            .spec();

    assertThat(spec.after())
        .containsExactly(
            new Dependency(1, Dependency.On.SUCCESS),
            new Dependency(2, Dependency.On.FAILURE),
            new Dependency(3, Dependency.On.EITHER));
    assertThat(spec.only()).containsExactly(new TaskRange(0, 4), new TaskRange(7, 8));
    assertThat(spec.maxRunning()).isEqualTo(2);
    assertThat(spec.hold()).isTrue();
    assertThat(spec.onLostNode()).isEqualTo(OnLostNode.REPLACE);
    assertThat(spec.constraints().byLabel())
        .containsEntry("rack", new Constraints.Rule(List.of("a", "b"), List.of("b"), 2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kind: service, count: 3, min_available: 0",
        "kind: service, after: 4, hold: true",
        "after: {either: [3], failure: [2], success: [9, 1]}",
        "count: 1000000, only: [999999, 0-5], max_running: 1, on_lost_node: wait",
        "gang: true, count: 2, constraints: {rack: {at_most: 1}}",
        "constraints: {a: x, b: [y, z], c: {not: [010, no]}, d: {one_of: x}, e: {one_of: [x, y],"
            + " at_most: 3}}"
      })
  void aJobReadsBackFromItsTree(String keys) {
    JobFile job = job(keys);
    assertThat(JobFile.read(JobFile.document(Json.bytes(job.toTree())), "ada")).isEqualTo(job);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kind: daemon                                     | kind           | service
          kind: service, gang: true                        | gang           | one by one
          kind: service, requeue: false                    | requeue        | always started again
          kind: service, retries: 1                        | retries        | without limit
          kind: service, max_running: 1                    | max_running    | for batch jobs
          kind: service, only: [0]                         | only           | for batch jobs
          kind: service, on_lost_node: wait                | on_lost_node   | always replaced
          kind: service, count: 2, min_available: 3        | min_available  | 2
          min_available: 1                                 | min_available  | for services
          gang: true, max_running: 1                       | max_running    | all run at once
          gang: true, only: [0]                            | only           | all run at once
          max_running: 0                                   | max_running    | 1
          hold: maybe                                      | hold           | true
          on_lost_node: retry                              | on_lost_node   | replace
          after: [train]                                   | after          | a job's id
          after: [0]                                       | after          | a job's id
          after: {sucess: [1]}                             | after          | success
          after: {success: [1], failure: [1]}              | after.failure  | both succeed and fail
          count: 4, only: [4]                              | only           | from 0 to 3
          count: 4, only: [3-1]                            | only           | from 0 to 3
          count: 4, only: [-1]                             | only           | from 0 to 3
          only: []                                         | only           | names no task
          constraints: {rack: {}}                          | constraints    | asks for nothing
          constraints: {rack: []}                          | constraints    | from 1 to 1000
          constraints: {rack: {not: []}}                   | constraints    | from 1 to 1000
          constraints: {rack: {one_of: a, not: [a, b]}}    | constraints    | rules out every value
          constraints: {rack: {at_most: 0}}                | constraints    | 1
          constraints: {rack: {atmost: 1}}                 | constraints    | at_most
          """)
  void refusesABadJob(String keys, String field, String problem) {
    assertThatThrownBy(() -> job(keys))
        .isInstanceOfSatisfying(
            InputException.class,
            e -> {
              assertThat(e.field()).startsWith(field);
              assertThat(e.problem()).contains(problem);
            });
  }

  @Test
  void refusesListsPastTheirLimits() {
    assertThatThrownBy(() -> job("after: " + numbers(10_001)))
        .hasMessageContaining("limit of 10000");
    assertThatThrownBy(() -> job("constraints: {rack: " + numbers(1001) + "}"))
        .hasMessageContaining("from 1 to 1000");
  }

  @Test
  void accessTellsNobodyFromInheritedAndReadsBack() {
    String access = "{submit: [ana, 'group:ml'], administer: bo, production: []}";
    assertThat(AccessKeys.read(QueueFile.document(access.getBytes(UTF_8))))
        .isEqualTo(new QueueAccess(List.of("ana", "group:ml"), List.of("bo"), null, List.of()));

    QueueConfig config = queues(access);
    assertThat(QueueFile.read(QueueFile.document(Json.bytes(QueueFile.toTree(config)))))
        .isEqualTo(config);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {submit: }                | write [] for nobody
          {submit: [group: ml]}     | group:NAME
          {submit: "ana, bo"}       | a user's name
          {submit: ["*"]}           | everyone
          {submit: ["group:"]}      | group:NAME
          {admin: [ana]}            | administer
          """)
  void refusesBadAccess(String access, String problem) {
    assertThatThrownBy(() -> queues(access))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(problem);
  }

  private static List<Integer> numbers(int count) {
    return IntStream.rangeClosed(1, count).boxed().toList();
  }

  private static JobFile job(String keys) {
    return JobFile.read(JobFile.document(("{command: [a], " + keys + "}").getBytes(UTF_8)), "ada");
  }

  private static QueueConfig queues(String access) {
    return QueueFile.read(
        QueueFile.document(("queues: {lab: {access: " + access + "}}").getBytes(UTF_8)));
  }
}
