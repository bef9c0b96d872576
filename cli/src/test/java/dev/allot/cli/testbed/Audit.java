package dev.allot.cli.testbed;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.EventPage;
import dev.allot.api.wire.JobPage;
import dev.allot.api.wire.JobStatus;
import dev.allot.cli.testbed.Marks.Run;
import dev.allot.cli.testbed.Marks.Start;
import dev.allot.core.job.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Compares what the cluster says with what its users and tasks have seen. */
public final class Audit {
  private static final Pattern EVENT_COUNTER =
      Pattern.compile(
          "allot_(queue_(jobs|attempts|preempt|lost_work)|nodes|preemption_plans)\\w*_total[{ ]");

  private final Deployment cluster;
  private final Marks marks;
  private final Client client;

  public Audit(Deployment cluster, Marks marks) {
    this.cluster = cluster;
    this.marks = marks;
    client = cluster.client();
  }

  /** The leader's counters of events, by series. */
  public Map<String, Double> counters() {
    return cluster
        .fromLeader(leader -> cluster.ask(leader, "/metrics", it -> it))
        .lines()
        .filter(line -> EVENT_COUNTER.matcher(line).lookingAt())
        .map(line -> line.split(" ", -1))
        .collect(toMap(words -> words[0], words -> Double.parseDouble(words[1])));
  }

  public void noCounterIsBelow(Map<String, Double> earlier) {
    Map<String, Double> now = counters();
    assertThat(earlier)
        .isNotEmpty()
        .allSatisfy(
            (series, value) ->
                assertThat(now.get(series)).as(series).isGreaterThanOrEqualTo(value));
  }

  /** Each has run once, and no job that was refused or repeated exists beside them. */
  public void everyAcknowledgedJobHasRun(Submitter user) {
    List<JobStatus> stored = jobs().stream().filter(job -> job.name().startsWith("job-")).toList();
    assertThat(stored).extracting(JobStatus::name).doesNotHaveDuplicates();
    assertThat(stored).extracting(JobStatus::state).containsOnly(JobState.SUCCEEDED);
    assertThat(
            stored.stream()
                .filter(job -> !user.inDoubt().contains(job.name()))
                .collect(toMap(JobStatus::name, JobStatus::id)))
        .isEqualTo(user.acknowledged());
    assertThat(marks.runs())
        .extracting(Run::job)
        .containsOnlyOnceElementsOf(user.acknowledged().values());
  }

  /** And on the node that the cluster's history names. */
  public void everyAttemptStartedOnce() {
    List<Run> runs = marks.runs();
    assertThat(runs).extracting(Run::job, Run::task, Run::attempt).doesNotHaveDuplicates();
    assertThat(runs.stream().map(run -> List.of(run.job(), run.task(), run.attempt(), run.node())))
        .containsExactlyInAnyOrderElementsOf(
            events().stream()
                .filter(event -> event.type().equals("started"))
                .map(it -> List.of(it.job(), it.task(), it.attempt(), it.node()))
                .toList());
  }

  public void noTaskRanTwiceAtOnceBut(String service) {
    for (Start start : marks.starts()) {
      assertThat(start.running())
          .filteredOn(run -> !run.job().equals(service))
          .extracting(Run::job, Run::task)
          .doesNotHaveDuplicates();
    }
  }

  public void noNodeWasOvercommitted() {
    for (Start start : marks.starts()) {
      assertThat(start.cpuOf(run -> run.node().equals(start.run().node())))
          .as("%s", start)
          .isLessThanOrEqualTo(Deployment.NODE_CPUS);
    }
  }

  public int peakCpuOf(String queue) {
    return marks.starts().stream()
        .mapToInt(start -> start.cpuOf(run -> run.queue().equals(queue)))
        .max()
        .orElseThrow();
  }

  public List<JobStatus> jobs() {
    List<JobStatus> jobs = new ArrayList<>();
    String cursor = null;
    do {
      Query query = Query.NONE.with("cursor", cursor);
      JobPage page = client.patiently(() -> client.jobs(query));
      jobs.addAll(page.jobs());
      cursor = page.next();
    } while (cursor != null);
    return jobs;
  }

  public List<EventLine> events() {
    List<EventLine> events = new ArrayList<>();
    EventPage page = new EventPage(List.of(), 0, true);
    while (page.more()) {
      Query query = Query.NONE.with("after", page.last()).with("limit", Client.MAX_PAGE);
      page = client.patiently(() -> client.events(query));
      events.addAll(page.events());
    }
    return events;
  }
}
