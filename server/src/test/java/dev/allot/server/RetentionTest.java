package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.Preemption;
import dev.allot.api.wire.Why;
import dev.allot.core.job.AttemptId;
import dev.allot.server.history.Pruning;
import dev.allot.server.store.Select;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RetentionTest extends ServerFixture {
  @BeforeEach
  void makeHistory() throws InterruptedException {
    FakeAgent agent = join("a", 2);
    api.apply(TWO_TEAMS);
    api.submit("queue: guest, count: 2, requeue: false");
    List<AttemptId> borrowed = List.of(agent.expectRun(), agent.expectRun());
    api.cancel(api.submit("queue: lab/owner"));
    api.cancel(api.submit("queue: lab/owner, count: 2"));
    borrowed.forEach(attempt -> agent.exit(attempt, 143, true));
    api.submit("queue: guest, resources: {cpu: 9}");
  }

  @Test
  void countsKeepWhatEndedLast() {
    List<Preemption> ledger = api.preemptions("");
    restart();

    prune(new Retention(Duration.ofDays(1), 1, 3, 1));

    assertThat(api.jobIds("")).containsExactly("4", "1");
    assertThat(api.get("jobs/1/why").as(Why.class).summary())
        .contains("lost 2 tasks to preemption");
    assertThat(api.events("")).hasSize(3);
    assertThat(ledger).hasSize(2).startsWith(api.preemptions("").toArray(Preemption[]::new));
    assertThat(rowsIn("victims")).isEqualTo(1);
  }

  @Test
  void ageSparesUnfinishedJobsAndWhatRecoveryNeeds() throws IOException {
    Retention nothing = new Retention(Duration.ofSeconds(-1), 100, 100, 100);
    List<EventLine> events = api.events("");

    prune(nothing);
    crash();
    assertThat(api.events("")).isEqualTo(events);
    assertThat(api.jobIds("")).containsExactly("4");
    assertThat(List.of("attempts", "victims", "preemptions"))
        .allSatisfy(table -> assertThat(rowsIn(table)).isZero());

    restart();
    prune(nothing);
    crash();
    assertThat(api.submit("queue: guest")).isEqualTo("5");
    assertThat(api.events(""))
        .extracting(EventLine::seq)
        .containsExactly(events.getLast().seq() + 1);
  }

  private void prune(Retention retention) {
    new Pruning(server.loop(), server.store(), retention).prune();
  }

  private long rowsIn(String table) {
    return new Select("count(*) AS n FROM " + table)
        .first(server.store(), row -> row.number("n"))
        .orElseThrow();
  }
}
