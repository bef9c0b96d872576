package dev.allot.server.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.wire.EventLine;
import dev.allot.api.wire.EventPage;
import dev.allot.server.access.Caller;
import dev.allot.server.http.Audience;
import dev.allot.server.http.Call;
import dev.allot.server.http.Follower;
import dev.allot.server.http.Followers;
import dev.allot.server.http.Page;
import dev.allot.server.http.Routes;
import dev.allot.server.loop.Changes;
import dev.allot.server.store.Journal;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cluster's events, paged and followed. */
public final class EventRoutes {
  private final Store store;
  private final Followers followers;

  public EventRoutes(Store store, Followers followers) {
    this.store = store;
    this.followers = followers;
  }

  public void addTo(Routes routes) {
    routes.get(Audience.USERS, Routes.API + "/events", this::page, "after", "job", "limit");
    routes.get(Audience.USERS, Routes.API + "/events/watch", this::watch, "after", "job");
  }

  private void page(Call call) {
    Long after = call.number("after");
    Long job = call.number("job");
    call.reply(
        after == null
            ? latest(call.caller(), job, call.limit())
            : following(call.caller(), after, job, call.limit()));
  }

  private void watch(Call call) throws IOException, InterruptedException {
    Long given = call.number("after");
    Long job = call.number("job");
    long after = given == null ? latest(call.caller(), null, 1).last() : given;
    try (Follower follower = followers.open(call, requireNonNullElse(job, Changes.EVERYTHING))) {
      while (true) {
        EventPage page = following(follower.caller(), after, job, Call.MAX_LIMIT);
        for (EventLine line : page.events()) {
          follower.send(line);
        }
        after = page.last();
        if (!page.more()) {
          follower.awaitChange();
        }
      }
    }
  }

  private EventPage latest(Caller caller, @Nullable Long job, int limit) {
    List<EventLine> lines =
        events(caller, job)
            .orderBy("seq DESC")
            .limit(limit)
            .list(store, row -> lineFor(caller, row))
            .reversed();
    return new EventPage(lines, lastOf(lines, 0), false);
  }

  private EventPage following(Caller caller, long after, @Nullable Long job, int limit) {
    Page<EventLine> page =
        Page.of(
            events(caller, job)
                .where("seq > ?", after)
                .orderBy("seq")
                .limit(limit + 1L)
                .list(store, row -> lineFor(caller, row)),
            limit);
    return new EventPage(page.items(), lastOf(page.items(), after), page.more());
  }

  /** Changes to users and tokens are for admins alone. */
  private static Select events(Caller caller, @Nullable Long job) {
    return new Select("events.*, submitter, queue FROM events LEFT JOIN jobs ON jobs.id = job")
        .whereGiven("job = ?", job)
        .whereGiven("type <> ?", caller.isAdmin() ? null : Journal.ACCESS_CHANGE);
  }

  /** The detail of a job's event may quote its command. */
  private static EventLine lineFor(Caller caller, Row row) {
    EventLine line = Journal.lineOf(row);
    if (line.job() == null || line.detail() == null || caller.isAdmin()) {
      return line;
    }
    String owner = row.textOrNull("submitter");
    return owner != null && caller.oversees(owner, row.text("queue")) ? line : line.withoutDetail();
  }

  private static long lastOf(List<EventLine> lines, long otherwise) {
    return lines.isEmpty() ? otherwise : requireNonNull(lines.getLast().seq());
  }
}
