package dev.allot.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.Identity;
import dev.allot.api.wire.JobStatus;
import dev.allot.api.wire.Problem;
import dev.allot.api.wire.Role;
import dev.allot.api.wire.TokenIssued;
import dev.allot.api.wire.TokenList;
import dev.allot.api.wire.TokenStatus;
import dev.allot.api.wire.UserLimit;
import dev.allot.api.wire.UserStatus;
import dev.allot.core.job.JobState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Users, their tokens and their limits. */
class UsersTest extends ServerFixture {
  private static final String ME = System.getProperty("user.name");

  @Test
  void usersAndTokensOutliveARestartAndLeaveATrace() throws IOException {
    api.addUser("alice", "groups: [ml, ml, dev], limits: {jobs: 5, rate: unlimited}");
    TokenIssued kept = api.issue("user: alice, label: laptop");
    TokenIssued revoked = api.with(kept.token()).issue("");
    api.with(kept.token())
        .send("DELETE", "tokens/" + revoked.status().id(), "")
        .as(TokenList.class);
    api.send("POST", "users/alice", "limits: {jobs: default, streams: 2}").as(UserStatus.class);
    crash();

    Api alice = api.with(kept.token());
    Map<UserLimit, Integer> limits =
        Map.of(UserLimit.STREAMS, 2, UserLimit.JOBS, 10_000, UserLimit.TASKS, 100_000);
    assertThat(alice.whoami())
        .isEqualTo(
            new Identity(
                kept.status(),
                new UserStatus("alice", Role.USER, List.of("dev", "ml"), false, limits)));
    api.with(revoked.token()).get("whoami").problem(401);
    assertThat(alice.get("tokens").as(TokenList.class).tokens())
        .map(TokenStatus::user)
        .containsExactly("alice", "alice");
    assertThat(storedBytes()).doesNotContain(kept.token());

    alice.cancel(alice.submit(""));
    assertThat(api.events(""))
        .map(event -> event.type() + " " + event.actor())
        .containsSubsequence(
            "user_added " + ME,
            "token_created " + ME,
            "token_created alice",
            "token_revoked alice",
            "user_changed " + ME,
            "submitted alice",
            "cancel_requested alice");
    assertThat(alice.events(""))
        .map(EventLine::type)
        .containsExactly("submitted", "cancel_requested", "job_ended");
  }

  @Test
  void nobodyGainsRightsByMakingATokenAndBadInputIsNamed() {
    api.addUser("alice", "");
    TokenIssued brief = api.issue("user: alice, expires_in: 1h");
    Api alice = api.with(brief.token());
    Stream.of("role: admin", "role: agent", "user: " + ME)
        .forEach(body -> alice.send("POST", "tokens", body).problem(403));
    assertThat(alice.issue("expires_in: never").status().expiresAt())
        .isEqualTo(brief.status().expiresAt());

    Api modest = api.with(api.issue("role: user, user: " + ME).token());
    assertThat(modest.issue("").status().role()).isEqualTo(Role.USER);
    modest.send("DELETE", "tokens/" + api.whoami().token().id(), "").problem(404);

    Map.of(
            "tokens {user: alice, role: admin}", "role",
            "tokens {role: user}", "user",
            "tokens {role: viewer, node: a}", "node",
            "tokens {expires_in: 30}", "expires_in",
            "users {name: root}", "name",
            "users {name: everyone}", "name",
            "users {name: '0'}", "name",
            "users {name: 'group:ml'}", "name",
            "users {name: bob, role: agent}", "role",
            "users {name: bob, limits: {rate: 0}}", "limits.rate")
        .forEach(
            (request, field) -> {
              String[] parts = request.split(" ", 2);
              assertThat(api.send("POST", parts[0], parts[1]).problem(400).field())
                  .isEqualTo(field);
            });
  }

  @Test
  void theLastAdminCannotBeLockedOut() {
    server.signInLink();
    api.send("POST", "users", "{name: boss, role: admin}").as(UserStatus.class);
    api.issue("user: boss, expires_in: 1h");

    api.send("DELETE", "tokens/" + api.whoami().token().id(), "").problem(409);
    api.send("DELETE", "users/" + ME + "/tokens", "").problem(409);
    api.send("DELETE", "users/" + ME + "?force", "").problem(409);
    api.send("POST", "users/" + ME, "role: user").problem(409);

    Api boss = api.with(api.issue("user: boss").token());
    boss.send("POST", "users/" + ME, "role: user").as(UserStatus.class);
    api.get("users").problem(403);
    boss.send("DELETE", "users/boss", "").problem(409);
  }

  @Test
  void openStreamsEndWithTheirTokenUserOrRight() {
    api.apply("queues: {default: {access: {administer: [carol, 'group:leads']}}}");
    Api alice = api.addUser("alice", "");
    Api bob = api.addUser("bob", "groups: [leads]");
    Api carol = api.addUser("carol", "");
    String job = alice.submit("");
    String logs = "jobs/" + job + "/logs/watch";
    TokenIssued spare = alice.issue("");

    endedBy(api.with(spare.token()), logs, "DELETE", "tokens/" + spare.status().id(), "");
    endedBy(bob, logs, "POST", "users/bob", "groups: []");
    endedBy(carol, logs, "PUT", "queues", "queues: {default: {}}");

    assertThat(api.send("DELETE", "users/alice", "").problem(409).type())
        .isEqualTo(Problem.NEEDS_FORCE);
    endedBy(alice, "events/watch?job=99", "DELETE", "users/alice?force", "");
    assertThat(api.job(job).state()).isEqualTo(JobState.CANCELLED);
    api.addUser("alice", "");
    alice.get("whoami").problem(401);
  }

  @Test
  void aTokenExpiresUnderAnOpenStream() {
    Api brief = api.with(api.issue("expires_in: 300ms").token());
    // On a slow machine the token is gone before the stream opens, which is as good.
    assertThatThrownBy(() -> brief.watch("events/watch", EventLine.class).rest())
        .isInstanceOfAny(UncheckedIOException.class, AssertionError.class);
    assertThat(brief.get("whoami").problem(401).detail()).contains("expired");
  }

  @Test
  void limitsRefuseOneUserWithRetryAfter() {
    Api alice = api.addUser("alice", "limits: {jobs: 2, tasks: 10, streams: 1}");
    Api bob = api.addUser("bob", "limits: {rate: 1}");
    String job = "{command: ['true'], count: %d}";

    assertThat(alice.send("POST", "jobs", job.formatted(11)).problem(403).field())
        .isEqualTo("count");
    String first = alice.submit("count: 8");
    assertThat(tooMany(alice.send("POST", "jobs", job.formatted(3))))
        .contains("10 unfinished tasks");
    tooMany(alice.send("POST", "jobs?dry_run", job.formatted(3)));
    alice.submit("");
    assertThat(tooMany(alice.send("POST", "jobs", job.formatted(1)))).contains("2 unfinished jobs");

    try (Api.Lines<JobStatus> open = alice.watch("jobs/" + first + "/watch", JobStatus.class)) {
      assertThat(tooMany(alice.get("events/watch"))).contains("1 open streams");
      alice.cancel(first);
      assertThat(open.rest().getLast().finished()).isTrue();
    }
    alice.submit("count: 9");
    assertThat(alice.watch("jobs/" + first + "/watch", JobStatus.class).rest()).hasSize(1);

    Api.Reply refused =
        Stream.generate(() -> bob.get("whoami"))
            .limit(1000)
            .filter(reply -> reply.status() != 200)
            .findFirst()
            .orElseThrow();
    assertThat(tooMany(refused)).contains("allot user set bob --limit rate=N");
    assertThat(refused.problem(429).type()).isEqualTo(Problem.RATE_LIMIT);
    assertThat(alice.whoami().user().name()).isEqualTo("alice");
    api.send("POST", "users/bob", "limits: {rate: unlimited}").as(UserStatus.class);
    assertThat(bob.whoami().user().limits()).doesNotContainKey(UserLimit.RATE);
    assertThat(api.whoami().user().limits()).isEmpty();
  }

  private void endedBy(Api reader, String stream, String method, String path, String body) {
    try (Api.Lines<Object> open = reader.watch(stream, Object.class)) {
      assertThat(api.send(method, path, body).status()).isEqualTo(200);
      assertThatThrownBy(open::rest).isInstanceOf(UncheckedIOException.class);
    }
  }

  private static String tooMany(Api.Reply reply) {
    String detail = reply.problem(429).detail();
    assertThat(reply.response().headers().firstValueAsLong("Retry-After").orElseThrow())
        .isPositive();
    return detail;
  }
}
