package dev.allot.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.api.client.Client;
import dev.allot.api.client.Query;
import dev.allot.api.format.JobFile;
import dev.allot.api.format.QueueFile;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Preemption;
import dev.allot.cli.cluster.PreemptionsCommand;
import dev.allot.cli.cluster.QueuesCommand;
import dev.allot.cli.cluster.Reports;
import dev.allot.cli.jobs.JobsCommand;
import dev.allot.cli.terminal.Failure;
import dev.allot.cli.terminal.Terminal;
import dev.allot.cli.terminal.Words;
import dev.allot.core.job.JobState;
import dev.allot.core.node.NodeSpec;
import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.ResourceSeconds;
import dev.allot.core.resource.Resources;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;

/** What the demo does and says. Every table and figure in it is the server's answer. */
final class Story implements Runnable {
  static final NodeSpec NODE = new NodeSpec("demo", Resources.of(Resources.CPU, 8000), Map.of());

  /** Long enough for unsaved work to pile up, and for a reader to keep pace. */
  private static final Duration WORK = Duration.ofSeconds(3);

  private static final String QUEUES =
      """
      preemption: {grace: 5s}
      queues:
        analytics: {guarantee: {cpu: 4}}
        research: {guarantee: {cpu: 4}}
      """;

  private static final String SWEEP =
      """
      name: sweep
      queue: analytics
      count: 4
      resources: {cpu: 1}
      command: [sh, -c, 'while sleep 0.5; do touch "$ALLOT_CHECKPOINT_FILE"; done']
      """;

  private static final String BACKFILL =
      """
      name: backfill
      queue: analytics
      count: 4
      resources: {cpu: 1}
      command: [sleep, 86400]
      """;

  private static final String TRAIN =
      """
      name: train
      queue: research
      count: 2
      gang: true
      resources: {cpu: 2}
      command: [sleep, 3]
      """;

  private final Client client;
  private volatile boolean silenced;

  Story(Client client) {
    this.client = client;
  }

  static QueueConfig queues() {
    return QueueFile.read(QueueFile.document(QUEUES.getBytes(UTF_8)));
  }

  /** Ends the story at its next step. No job is submitted after this returns. */
  synchronized void silence() {
    silenced = true;
  }

  @Override
  public void run() {
    say("Two teams share a machine with 8 CPUs. Each is guaranteed 4.");

    say(
        "",
        "1. Research is idle, so analytics borrows its half and fills the machine with two jobs:",
        "   'sweep' saves a checkpoint twice a second, and 'backfill' never does.");
    String sweep = submit(SWEEP);
    String backfill = submit(BACKFILL);
    awaitEach(backfill, "started", 0);
    show("queues", QueuesCommand.table(client.queues().queues()));
    LockSupport.parkNanos(WORK.toNanos());
    awaitEach(sweep, "checkpointed", client.events(Query.NONE.with("limit", 1)).last());

    say(
        "",
        "2. Research needs its 4 CPUs, for 'train'. Allot gives notice to the tasks that have the",
        "   least work to lose, and holds their room until 'train' has started.");
    String train = submit(TRAIN);
    awaitEach(train, "started", 0);
    show("queues", QueuesCommand.table(client.queues().queues()));
    JobStatus started = client.job(train);
    say(
        "",
        "   'train' started "
            + Words.duration(
                Duration.between(started.submittedAt(), requireNonNull(started.startedAt())))
            + " after it was submitted.");

    List<Preemption> ledger = client.preemptions(Query.NONE).preemptions();
    String victim = ledger.getFirst().victims().getFirst().job();
    say("", "3. Analytics can ask what happened.");
    show("why " + victim, Reports.why(client.why(victim)));

    if (client.awaitEnd(train, _ -> {}).state() != JobState.SUCCEEDED) {
      throw Failure.failed("the demo's job 'train' did not succeed");
    }
    say("", "4. 'train' is done, and the preempted tasks run again by themselves.");
    show("jobs", JobsCommand.table(client.jobs(Query.NONE).jobs().reversed()).lines());

    say("", "5. The record: who was preempted, for whom, and at what cost.");
    show(
        "preemptions",
        PreemptionsCommand.table(client.preemptions(Query.NONE).preemptions()).lines());
    show(
        "preemptions --by-queue",
        PreemptionsCommand.sums(client.preemptionSums(Query.NONE).queues()));
    sayWhatWasSpared(client.job(backfill), ledger.getFirst());
  }

  private void sayWhatWasSpared(JobStatus spared, Preemption plan) {
    long ran = Duration.between(requireNonNull(spared.startedAt()), plan.at()).toMillis();
    ResourceSeconds work = ResourceSeconds.of(spared.resources(), ran * spared.count());
    say("", "   Taking '" + spared.name() + "' instead would have lost " + Words.work(work) + ".");
  }

  private synchronized String submit(String job) {
    checkNotSilenced();
    JobFile file = JobFile.read(JobFile.document(job.getBytes(UTF_8)), "");
    return client.submit(file).id();
  }

  /**
   * Waits for an event of this type from each of the job's tasks, later than event {@code after}.
   */
  private void awaitEach(String job, String type, long after) {
    int count = client.job(job).count();
    Set<Integer> tasks = new HashSet<>();
    client.followEvents(
        Query.NONE.with("job", job),
        after,
        event -> {
          if (event.type().equals("job_ended")) {
            throw Failure.failed(
                "the demo's job " + job + " ended early: " + client.job(job).detail());
          } else if (event.type().equals(type)) {
            tasks.add(requireNonNull(event.task()));
          }
          return tasks.size() < count;
        });
  }

  private void show(String command, List<String> lines) {
    say("", "   $ allot " + command);
    say(lines.stream().map(line -> ("   " + line).stripTrailing()).toArray(String[]::new));
  }

  private void say(String... lines) {
    checkNotSilenced();
    Terminal.print(List.of(lines));
  }

  private void checkNotSilenced() {
    if (silenced) {
      throw new CancellationException();
    }
  }
}
