package dev.allot.cli.testbed;

import static dev.allot.cli.harness.Sandbox.await;
import static dev.allot.cli.testbed.Deployment.SERVERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.client.Client;
import dev.allot.api.client.Maintenance;
import dev.allot.api.client.Query;
import dev.allot.api.format.JobFile;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.NodeStatus;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.Why;
import dev.allot.cli.harness.Sandbox;
import dev.allot.cli.testbed.Marks.Run;
import dev.allot.cli.testbed.Wiring.Bridge;
import dev.allot.core.event.PlanResult;
import dev.allot.core.job.JobState;
import dev.allot.core.resource.Resources;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** One workload, taken through one fault after another. It runs in an {@link Enclosure}. */
public final class Drill {
  private static final String QUEUES =
      """
      preemption: {preemptible: false, grace: 1h, max_grace: 1h}
      queues:
        default: {}
        stream: {limit: {cpu: 3}}
        owner: {guarantee: {cpu: 4}}
        borrower: {preemption: {preemptible: true}}
        past: {limit: {cpu: 3}, usage_half_life: 5m}
        past/busy: {}
        past/idle: {}
        past/gate: {}
      """;
  private static final String ON_NODE1 = "constraints: {node: node1}";
  private static final String OFF_NODE1 = "constraints: {node: {not: [node1]}}";

  private final Sandbox box;
  private final Deployment cluster;
  private final Marks marks;
  private final Client client;
  private final Maintenance maintenance;
  private final Audit audit;
  private final String service;
  private final String victim;
  private final String claimant;
  private final String keyedReply;
  private final Submitter user;

  private Drill(Sandbox box, Deployment cluster) throws IOException {
    this.box = box;
    this.cluster = cluster;
    marks = new Marks(box);
    client = cluster.client();
    maintenance = new Maintenance(client);
    audit = new Audit(cluster, marks);

    service = submit(marks.job("default", 1, Marks.FOR_EVER, "kind: service", OFF_NODE1));
    marks.awaitStart(service, 1);
    keyedReply = submitUnderOneKey();
    awaitSuccess(submit(marks.job("past/busy", 3, "sleep 0.5")));

    // The claim holds the one CPU that the victim leaves free, which the stream would gladly use.
    victim = submit(marks.job("borrower", 3, Marks.untilReleased("victim"), ON_NODE1));
    marks.awaitStart(victim, 1);
    claimant = submit(marks.job("owner", 4, "true", ON_NODE1));
    await().until(() -> !ledger().isEmpty());

    submit(marks.job("stream", 1, Marks.untilReleased("burst"), "count: 5"));
    await().until(() -> audit.peakCpuOf("stream") >= 3);
    marks.release("burst");
    user =
        new Submitter(
            cluster.client(), name -> marks.job("stream", 1, "sleep 0.3", "name: " + name));
  }

  static void main() throws Exception {
    Sandbox box = new Sandbox();
    Deployment cluster = new Deployment(box);
    try {
      cluster.start(QUEUES);
      new Drill(box, cluster).run();
    } catch (Throwable failure) {
      System.out.print(cluster.logs());
      throw failure;
    }
  }

  private void run() throws Exception {
    survive("SIGKILL of the leader", this::killTheLeader);
    survive("SIGSTOP of the leader", this::freezeTheLeader);
    survive("A crash of the database", this::restartTheDatabase);
    survive("The leader cut off from the database", this::cutTheLeaderOff);
    // Not before, since on a busy machine a node may take longer than that to find a new leader.
    survive("An upgrade", (leader, watch) -> upgrade(leader, watch, "--lost-after 5s"));
    theClaimantGetsItsRoom();
    usageFromBeforeTheFaultsCounts();
    loseANode();

    user.stop();
    box.allot("cancel", "--wait", service).exits(0);
    await().until(() -> audit.jobs().stream().allMatch(JobStatus::finished));
    audit.everyAcknowledgedJobHasRun(user);
    audit.everyAttemptStartedOnce();
    audit.noTaskRanTwiceAtOnceBut(service);
    audit.noNodeWasOvercommitted();
    assertThat(audit.peakCpuOf("stream")).isEqualTo(3);
    countersAreExactAndOutliveTheLeader();
    assertThat(cluster.logs()).doesNotContain("\tat ");
    System.out.printf("%d jobs were acknowledged%n", user.acknowledged().size());
  }

  private interface Fault {
    /** Strikes, waits for the next leader, and repairs the damage. */
    void strike(String leader, Stopwatch watch) throws Exception;
  }

  private void survive(String name, Fault fault) throws Exception {
    user.awaitProgress();
    Map<String, Double> counters = audit.counters();
    List<Preemption> ledger = ledger();
    String leader = cluster.awaitLeaderAmong(SERVERS);

    fault.strike(leader, new Stopwatch(name));

    cluster.awaitWhole();
    audit.noCounterIsBelow(counters);
    assertThat(submitUnderOneKey()).isEqualTo(keyedReply);
    assertThat(ledger()).isEqualTo(ledger);
    assertThat(maintenance.node("node1").held()).isNotEqualTo(Resources.NONE);
  }

  private void killTheLeader(String leader, Stopwatch watch) throws Exception {
    cluster.on(leader).signal("KILL");
    awaitTakeover(others(leader), watch);
    cluster.startServer(leader, "");
  }

  private void freezeTheLeader(String leader, Stopwatch watch) throws Exception {
    cluster.on(leader).signal("STOP");
    awaitTakeover(others(leader), watch);
    cluster.on(leader).signal("CONT");
  }

  private void restartTheDatabase(String leader, Stopwatch watch) {
    cluster.database().crash();
    await().until(() -> statusOfARead(leader) == 503);
    cluster.database().start();
    watch.print("it is back");
    awaitTakeover(SERVERS, watch);
  }

  private void cutTheLeaderOff(String leader, Stopwatch watch) throws IOException {
    cluster.wiring().cut(leader, Bridge.STORE);
    awaitTakeover(others(leader), watch);
    assertThat(statusOfARead(leader)).as("a stale read").isNotEqualTo(200);
    cluster.wiring().heal(leader, Bridge.STORE);
  }

  private void upgrade(String leader, Stopwatch watch, String options) throws Exception {
    for (String standby : others(leader)) {
      cluster.on(standby).signal("TERM");
    }
    others(leader).forEach(standby -> cluster.on(standby).exits(0));
    cluster.on(leader).signal("TERM").exits(0);
    cluster.startServer(leader, options).says("Token");
    for (String standby : others(leader)) {
      cluster.startServer(standby, options);
    }
    awaitTakeover(List.of(leader), watch);
  }

  private void awaitTakeover(List<String> candidates, Stopwatch watch) {
    watch.print(cluster.awaitLeaderAmong(candidates) + " leads");
    cluster.awaitNodes();
    watch.print("all nodes are ready");
    user.awaitProgress();
  }

  private void theClaimantGetsItsRoom() throws IOException {
    marks.release("victim");
    awaitSuccess(claimant);
    awaitSuccess(victim);
    assertThat(ledger()).extracting(Preemption::result).containsExactly(PlanResult.STARTED);
    assertThat(marks.runs().stream().filter(run -> run.node().equals("node1")).map(Run::job))
        .containsSequence(victim, claimant);
    assertThat(marks.runsOf(victim)).hasSize(2);
  }

  /** By name and by age, the busy queue's job would be the first. */
  private void usageFromBeforeTheFaultsCounts() throws IOException {
    marks.awaitStart(submit(marks.job("past/gate", 3, Marks.untilReleased("gate"))), 1);
    String busy = submit(marks.job("past/busy", 3, "true"));
    String idle = submit(marks.job("past/idle", 3, "true"));
    marks.release("gate");
    awaitSuccess(busy);
    assertThat(marks.runs().stream().filter(run -> run.queue().startsWith("past/")).map(Run::job))
        .endsWith(idle, busy);
  }

  private void loseANode() throws IOException {
    Run old = marks.runsOf(service).getLast();
    String node = old.node();
    // This task lands beside the service, and could go elsewhere later.
    String other = node.equals("node2") ? "node3" : "node2";
    maintenance.cordon(other, null);
    String batch = submit(marks.job("default", 1, Marks.untilReleased("batch"), OFF_NODE1));
    assertThat(marks.awaitStart(batch, 1).node()).isEqualTo(node);
    maintenance.resume(other);

    Stopwatch watch = new Stopwatch("A node cut off");
    cluster.wiring().cut(node, Bridge.FRONT);
    assertThat(marks.awaitStart(service, old.attempt() + 1).node()).isEqualTo(other);
    watch.print("its service runs elsewhere");
    assertThat(maintenance.node(node).state()).isEqualTo(NodeStatus.State.LOST);
    assertThat(Sandbox.isRunning(old.pid())).isTrue();
    assertThat(box.allot("why", batch).result()).contains(node, "lost");
    String next = submit(marks.job("owner", 1, "true", "constraints: {node: " + node + "}"));

    watch = new Stopwatch("The node healed");
    cluster.wiring().heal(node, Bridge.FRONT);
    awaitSuccess(next);
    watch.print("it has run a new task");
    assertThat(marks.starts())
        .filteredOn(start -> start.run().job().equals(next))
        .singleElement()
        .satisfies(start -> assertThat(start.running()).doesNotContain(old));
    marks.release("batch");
    awaitSuccess(batch);
    assertThat(marks.runsOf(batch)).hasSize(1);
  }

  private void countersAreExactAndOutliveTheLeader() throws Exception {
    Map<String, Double> counters = audit.counters();
    int serviceRuns = marks.runsOf(service).size();
    String ended = "allot_queue_attempts_ended_total{outcome=\"%s\",queue=\"root\"}";
    assertThat(counters)
        .containsEntry("allot_nodes_joined_total", 3.0)
        .containsEntry(
            "allot_queue_jobs_submitted_total{queue=\"root\"}", (double) audit.jobs().size())
        .containsEntry(ended.formatted("finished"), marks.runs().size() - serviceRuns - 1.0)
        .containsEntry(ended.formatted("preempted"), 1.0)
        .containsEntry(ended.formatted("lost"), serviceRuns - 1.0)
        .containsEntry(ended.formatted("cancelled"), 1.0)
        .containsEntry(ended.formatted("failed"), 0.0);

    String leader = cluster.awaitLeaderAmong(SERVERS);
    Stopwatch watch = new Stopwatch("SIGTERM of the leader");
    cluster.on(leader).signal("TERM");
    watch.print(cluster.awaitLeaderAmong(others(leader)) + " leads");
    cluster.on(leader).exits(0);
    assertThat(audit.counters()).isEqualTo(counters);
  }

  private String submitUnderOneKey() {
    String job = marks.jobText("default", 1, "true", OFF_NODE1);
    String reply =
        cluster.fromLeader(
            leader ->
                cluster.ask(
                    leader,
                    "/api/v1/jobs",
                    it -> it.header("Idempotency-Key", "one").POST(BodyPublishers.ofString(job))));
    assertThat(reply).startsWith("{\"id\"");
    return reply;
  }

  private int statusOfARead(String server) {
    return cluster.ask(server, "/api/v1/nodes", it -> it).map(HttpResponse::statusCode).orElse(0);
  }

  private List<Preemption> ledger() {
    return client.patiently(() -> client.preemptions(Query.NONE)).preemptions();
  }

  private String submit(JobFile job) {
    return client.submit(job).id();
  }

  private void awaitSuccess(String job) {
    await()
        .untilAsserted(
            () -> {
              Why why = client.patiently(() -> client.why(job));
              assertThat(why.job().state()).as("%s", why).isEqualTo(JobState.SUCCEEDED);
            });
  }

  private static List<String> others(String server) {
    return SERVERS.stream().filter(host -> !host.equals(server)).toList();
  }

  private record Stopwatch(String name, long startNanos) {
    Stopwatch(String name) {
      this(name, System.nanoTime());
    }

    void print(String event) {
      System.out.printf(
          "%s: %s after %.1f s%n", name, event, (System.nanoTime() - startNanos) / 1e9);
    }
  }
}
