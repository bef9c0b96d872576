package dev.allot.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allot.api.agent.ToAgent;
import dev.allot.api.metrics.Exposition;
import dev.allot.api.metrics.MesosSnapshot;
import dev.allot.api.metrics.Metrics;
import dev.allot.core.job.AttemptId;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsTest extends ServerFixture {
  private static final String EVERY_UNIT =
      "queues: {a: {guarantee: {cpu: 0.5, gpu: 1}, limit: {memory: 1Gi, disk: 0, licence: 3}}}";

  private FakeAgent agent;
  private AttemptId victim;

  @ParameterizedTest
  @ValueSource(strings = {"/metrics", "/metrics/snapshot", "/vars", "/vars.json", "/jmx"})
  void everyFormNeedsAToken(String path) {
    api.send(api.anonymous(path)).problem(401);
    assertThat(api.get(path).status()).isEqualTo(200);
  }

  @Test
  void promtoolFindsNoFault() throws Exception {
    giveNotice();
    api.apply(TWO_TEAMS.replace("queues: {", EVERY_UNIT.replaceFirst("}$", ", ")));

    Api.Reply reply = api.get("/metrics");

    assertThat(reply.response().headers().firstValue("Content-Type").orElseThrow())
        .startsWith("text/plain")
        .contains("version=0.0.4");
    assertThat(Programs.run(reply.body(), "promtool", "check", "metrics")).isEmpty();
  }

  @Test
  void theManualListsEveryFamily() throws Exception {
    join("n", 1);
    String manual = Files.readString(Path.of("../docs/metrics.md"));

    List<String> families =
        api.get("/metrics")
            .body()
            .lines()
            .filter(line -> line.startsWith("# TYPE "))
            .map(
                line ->
                    "`" + line.split(" ", -1)[2].replaceFirst("_(core|byte)(?=s|_)", "_UNIT") + "`")
            .toList();

    assertThat(manual).contains(families);
  }

  @Test
  void eachUnitHasFamiliesOfItsOwnAndZeroIsALimit() {
    api.apply(EVERY_UNIT);

    assertThat(series())
        .contains(
            entry("allot_queue_guarantee_cores{queue=a,resource=cpu}", 0.5),
            entry("allot_queue_guarantee_devices{queue=root,resource=gpu}", 1.0),
            entry("allot_queue_limit_bytes{queue=a,resource=memory}", (double) (1 << 30)),
            entry("allot_queue_limit_bytes{queue=a,resource=disk}", 0.0),
            entry("allot_queue_limit_units{queue=a,resource=licence}", 3.0))
        .doesNotContainKey("allot_queue_limit_cores{queue=a,resource=cpu}");
  }

  @Test
  void seriesExistFromTheStartAndGoWithTheirQueueOrNode() throws Exception {
    agent = join("a", 2);
    api.apply(TWO_TEAMS);
    Map<String, Double> before = series();
    assertThat(counters(before).values()).isNotEmpty().containsOnly(0.0);

    borrowAndClaim();
    agent.exit(victim, 143, true);
    api.cancel(api.submit("queue: guest, resources: {made_up: 1}"));
    assertThat(series().keySet()).isEqualTo(before.keySet());

    disconnect(agent, "a");
    assertThat(series()).contains(entry("allot_node_reachable{node=a}", 0.0));
    server.loop().execute(batch -> batch.scheduler().removeNode(batch.now(), "a"));
    api.cancel("1");
    api.cancel("2");
    api.apply("queues: {other: {}}");
    assertThat(series().keySet()).noneMatch(name -> name.matches(".*(node=|guest|lab).*"));
  }

  @Test
  void aPreemptionShowsAtEachStep() throws Exception {
    giveNotice();
    eventually()
        .until(
            () -> series().get("allot_queue_starved_seconds_total{below=guarantee,queue=lab}") > 0);
    assertThat(series())
        .contains(
            entry("allot_queue_under_notice_tasks{queue=guest}", 1.0),
            entry("allot_queue_under_notice_cores{queue=root,resource=cpu}", 2.0),
            entry("allot_queue_tasks{queue=guest,state=stopping}", 1.0),
            entry("allot_queue_tasks{queue=guest,state=running}", 0.0),
            entry("allot_queue_guarantee_ask_cores{queue=lab/owner,resource=cpu}", 1.0),
            entry("allot_queue_held_cores{queue=lab/owner,resource=cpu}", 1.0),
            entry("allot_queue_demand_cores{queue=root,resource=cpu}", 3.0),
            entry("allot_queue_covered_waiting_tasks{queue=lab}", 1.0),
            entry("allot_node_used_cores{node=a,resource=cpu}", 2.0),
            entry("allot_preemption_searches_total{tier=standard}", 1.0));

    agent.exit(victim, 143, true);
    agent.expectRun();

    Map<String, Double> after = series();
    assertThat(after)
        .contains(
            entry("allot_queue_under_notice_tasks{queue=guest}", 0.0),
            entry("allot_queue_covered_waiting_tasks{queue=lab}", 0.0),
            entry("allot_queue_present_starvation_seconds{below=guarantee,queue=lab}", 0.0),
            entry("allot_queue_preemptions_total{queue=guest,reason=guarantee,tier=standard}", 1.0),
            entry("allot_queue_used_cores{queue=lab,resource=cpu}", 1.0),
            entry("allot_queue_wait_seconds_count{queue=root}", 2.0),
            entry("allot_preemption_plans_total{result=started}", 1.0));
    assertThat(
            after.get(
                "allot_queue_lost_work_suffered_core_seconds_total{queue=guest,resource=cpu}"))
        .isPositive()
        .isEqualTo(
            after.get("allot_queue_lost_work_caused_core_seconds_total{queue=lab,resource=cpu}"));
    assertThat(after.get("allot_commit_duration_seconds_sum")).isPositive();
    assertThat(after.get("allot_schedule_duration_seconds_sum")).isPositive();
  }

  @Test
  void countersSurviveARestart() throws Exception {
    preempt();
    Map<String, Double> before = counters(series());
    JsonNode vars = json("/vars.json");

    restart();

    assertThat(counters(series())).isEqualTo(before);
    assertThat(json("/vars.json")).isEqualTo(vars);
    assertThat(vars.get("preemptor_tasks_preempted_non_prod").asInt()).isOne();
    assertThat(vars.get("preemptor_attempts_for_non_prod").asInt()).isPositive();
  }

  @Test
  void countersOfEventsSurviveACrash() throws Exception {
    preempt();
    Map<String, Double> before = counters(series());
    before.keySet().removeIf(name -> name.contains("starv") || name.contains("search"));

    crash();

    assertThat(series()).containsAllEntriesOf(before);
    assertThat(json("/jmx").findValues("PreemptedContainersCummulative"))
        .map(JsonNode::asInt)
        .containsExactlyInAnyOrder(1, 1, 0, 0);
  }

  @Test
  void seriesOfNodesCanBeLeftOut() throws Exception {
    join("a", 2);

    assertThat(api.get("/metrics?nodes=false").body())
        .doesNotContain("node=")
        .contains("allot_cluster_capacity_cores{resource=\"cpu\"} 2.0");
  }

  @Test
  void varsAreSortedLinesOrOneObject() {
    assertThat(api.get("/vars").body())
        .isEqualTo(
            """
            preemptor_attempts_for_non_prod 0
            preemptor_attempts_for_prod 0
            preemptor_missing_attributes 0
            preemptor_no_slots_found_for_non_prod 0
            preemptor_no_slots_found_for_prod 0
            preemptor_tasks_preempted_non_prod 0
            preemptor_tasks_preempted_prod 0\
            """);
    assertThat(api.get("/vars.json").body())
        .hasLineCount(1)
        .startsWith("{\"preemptor_attempts_for_non_prod\":0,");
    assertThat(api.get("/vars.json?pretty=true").body()).hasLineCount(9);
    assertThat(json("/vars.json?pretty")).isEqualTo(json("/vars.json"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                                  | root root.a root.a.b root.v1_dot_0
          Hadoop:*                                                            | root root.a root.a.b root.v1_dot_0
          Hadoop:service=ResourceManager,name=QueueMetrics,q0=root            | root
          Hadoop:q1=a,q0=root,name=QueueMetrics,service=ResourceManager       | root.a
          Hadoop:service=ResourceManager,name=QueueMetrics,q0=root,q1=a,*     | root.a root.a.b
          Had??p:name=Queue*,q1=v1.*,*                                        | root.v1_dot_0
          java.lang:type=Memory                                               | ''
          """)
  void qryIsAJmxPattern(String pattern, String queues) {
    api.apply("queues: {a/b: {}, v1.0: {}}");

    JsonNode reply = json("/jmx?qry=" + URLEncoder.encode(pattern, UTF_8));

    assertThat(reply.get("beans").isArray()).isTrue();
    assertThat(String.join(" ", reply.findValuesAsText("tag.Queue"))).isEqualTo(queues);
  }

  @Test
  void aBeanIsNamedAsInYarn() {
    api.apply("queues: {a/b: {}}");

    JsonNode bean = json("/jmx?qry=*:q2=b,*").get("beans").get(0);

    assertThat(bean.get("name").asText())
        .isEqualTo("Hadoop:service=ResourceManager,name=QueueMetrics,q0=root,q1=a,q2=b");
    assertThat(bean.get("modelerType").asText()).isEqualTo("QueueMetrics,q0=root,q1=a,q2=b");
    assertThat(bean.get("tag.Context").asText()).isEqualTo("yarn");
    assertThat(bean.get("AllocatedMB").isIntegralNumber()).isTrue();
    assertThat(bean.get("MinSharedStarvedTimeAvgTime").isDouble()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "/jmx?qry=Hadoop, qry",
    "/jmx?qry=Hadoop:name, qry",
    "/metrics/snapshot?timeout=soon, timeout",
    "/metrics/snapshot?timeout=-1secs, timeout",
    "/metrics/snapshot?jsonp=f, jsonp",
    "/vars.json?pretty=very, pretty"
  })
  void aBadParameterIsNamed(String path, String field) {
    assertThat(api.get(path).problem(400).field()).isEqualTo(field);
  }

  @Test
  void theSnapshotIsFlatSortedAndFollowsEveryUpdate() {
    String key = "allocator/mesos/quota/roles/a/resources/cpus/guarantee";
    api.apply(EVERY_UNIT);
    JsonNode snapshot = json("/metrics/snapshot?timeout=1mins");
    assertThat(snapshot).allMatch(JsonNode::isNumber);
    assertThat(snapshot.properties().stream().map(Map.Entry::getKey).toList())
        .isSorted()
        .contains("master/elected", "system/load_5min", "registrar/state_store_ms/p99");
    assertThat(snapshot.get(key).asDouble()).isEqualTo(0.5);

    api.apply("queues: {a: {guarantee: {cpu: 3}}}");
    assertThat(json("/metrics/snapshot").get(key).asDouble()).isEqualTo(3);
    api.apply("queues: {a: {}}");
    assertThat(api.get("/metrics/snapshot").body()).doesNotContain("/quota/");
  }

  @Test
  void aTimeoutLeavesOutWhatABusySchedulerCannotTell() {
    Semaphore release = new Semaphore(0);
    server.loop().post(_ -> release.acquireUninterruptibly());
    JsonNode snapshot;
    try {
      snapshot = json("/metrics/snapshot?timeout=10ms");
    } finally {
      release.release();
    }

    assertThat(snapshot.fieldNames())
        .toIterable()
        .contains("master/uptime_secs")
        .doesNotContain("master/cpus_total");
  }

  @Test
  void includedMetricsShareThePortAndAreFormattedOffTheLoop() {
    Thread loop = server.loop().read(_ -> Thread.currentThread());
    Metrics other =
        new Metrics() {
          @Override
          public void addTo(Exposition prometheus) {
            prometheus
                .of(loop)
                .gauge("on_loop", "Help.", it -> it.equals(Thread.currentThread()) ? 1 : 0);
          }

          @Override
          public void addTo(MesosSnapshot snapshot) {
            snapshot.put("slave/registered", 1);
          }
        };
    server.includeMetrics(() -> CompletableFuture.completedFuture(other));

    assertThat(series()).containsEntry("allot_on_loop", 0.0);
    assertThat(json("/metrics/snapshot").fieldNames())
        .toIterable()
        .contains("slave/registered", "master/cpus_total");
  }

  private void giveNotice() throws InterruptedException {
    agent = join("a", 2);
    api.apply(TWO_TEAMS);
    borrowAndClaim();
  }

  private void borrowAndClaim() throws InterruptedException {
    api.submit("queue: guest, requeue: false, resources: {cpu: 2}");
    victim = agent.expectRun();
    api.submit("queue: lab/owner, resources: {cpu: 1}");
    agent.expect(ToAgent.Stop.class);
  }

  private void preempt() throws InterruptedException {
    giveNotice();
    agent.exit(victim, 143, true);
    agent.expectRun();
  }

  private JsonNode json(String path) {
    return api.get(path).as(JsonNode.class);
  }

  /** By name and labels, without quotes. */
  private Map<String, Double> series() {
    return api.get("/metrics")
        .body()
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.replace("\"", "").split(" ", -1))
        .collect(Collectors.toMap(line -> line[0], line -> Double.valueOf(line[1])));
  }

  private static Map<String, Double> counters(Map<String, Double> series) {
    Map<String, Double> counters = new TreeMap<>(series);
    counters
        .keySet()
        .removeIf(name -> !name.matches("allot_(queue|preemption)\\w+_(total|bucket|sum)\\{.*"));
    return counters;
  }
}
