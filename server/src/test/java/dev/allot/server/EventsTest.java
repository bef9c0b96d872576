package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.EventPage;
import dev.allot.api.wire.JobStatus;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventsTest extends ServerFixture {
  @Test
  void eventsArePagedFromEitherEnd() throws Exception {
    FakeAgent agent = join("a", 1);
    api.submit("");
    agent.exit(agent.expectRun(), 3, false);

    assertThat(api.events(""))
        .extracting(EventLine::type)
        .containsExactly("node_joined", "submitted", "started", "failed", "job_ended");
    assertThat(api.events("limit=2")).extracting(EventLine::seq).containsExactly(4L, 5L);
    assertThat(api.events("job=1")).hasSize(4);
    EventPage page = api.get("events?after=0&limit=3").as(EventPage.class);
    assertThat(page.more()).isTrue();
    assertThat(api.get("events?limit=1&after=" + page.last()).body())
        .containsPattern(
            "\"t\":\\d{10}(\\.\\d{1,3})?,\"type\":\"failed\",\"job\":\"1\",\"task\":0,\"attempt\":1,\"node\":\"a\",\"exit_code\":3}");
  }

  @Test
  void aFollowerMissesNothingAndSeesNothingTwice() {
    api.submit("");
    try (Api.Lines<EventLine> all = api.watch("events/watch?after=0", EventLine.class);
        Api.Lines<EventLine> fromNow = api.watch("events/watch", EventLine.class)) {
      IntStream.range(0, 50).parallel().forEach(_ -> api.submit(""));
      api.send("POST", "jobs", "{command: [a], queue: nowhere}").problem(400);

      LongStream.rangeClosed(1, 51).forEach(seq -> assertThat(all.next().seq()).isEqualTo(seq));
      assertThat(all.next().type()).isEqualTo("rejected");
      assertThat(fromNow.next().job()).isEqualTo("2");
    }
  }

  @Test
  void stoppingBreaksAStreamRatherThanEndingIt() {
    api.submit("");
    try (Api.Lines<JobStatus> watch = api.watch("jobs/1/watch", JobStatus.class)) {
      server.close();
      assertThatThrownBy(watch::rest).isInstanceOf(UncheckedIOException.class);
    }
  }

  @Test
  void followersThatVanishAreLetGoEvenWhenNothingHappens() {
    api.submit("");
    Stream.of("events/watch", "jobs/1/watch", "jobs/1/logs/watch")
        .forEach(path -> api.watch(path, Object.class));
    assertThat(server.followers().count()).isEqualTo(3);

    api.close();

    eventually().until(() -> server.followers().count() == 0);
  }
}
