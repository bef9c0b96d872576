package dev.allot.server.storage;

import dev.allot.api.agent.Operation;
import dev.allot.api.wire.OperationPage;
import dev.allot.api.wire.StorageOperation;
import dev.allot.api.wire.StorageOperation.State;
import dev.allot.server.http.Page;
import dev.allot.server.loop.Batch;
import dev.allot.server.storage.StoredVolume.Pool;
import dev.allot.server.store.Row;
import dev.allot.server.store.Select;
import dev.allot.server.store.Store;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The history of operations. It is only for people: nothing is decided from it. */
final class OperationLog {
  /** What a listing keeps; a null or an empty set keeps everything. */
  record Filter(
      @Nullable String volume, @Nullable String node, Set<State> states, @Nullable Long below) {}

  private record Entry(long seq, StorageOperation operation) {}

  private OperationLog() {}

  static void began(Batch batch, Operation operation, String volume, Pool pool) {
    batch
        .writer()
        .execute(
            "INSERT INTO operations (seq, id, at, type, volume, node, provider, state) VALUES"
                + " ((SELECT coalesce(max(seq), 0) + 1 FROM operations), ?, ?, ?, ?, ?, ?, ?)",
            operation.id(),
            batch.now(),
            operation.type(),
            volume,
            pool.node(),
            pool.provider(),
            State.PENDING);
  }

  static void ended(Batch batch, Operation.Status status) {
    batch
        .writer()
        .execute(
            "UPDATE operations SET state = ?, message = nullif(?, ''), ended_at = ? WHERE id = ?",
            State.valueOf(status.outcome().name()),
            status.message(),
            batch.now(),
            status.operation());
  }

  static OperationPage list(Store store, Filter filter, int limit) {
    List<Entry> found =
        new Select("* FROM operations")
            .whereGiven("volume = ?", filter.volume())
            .whereGiven("node = ?", filter.node())
            .whereAnyOf("state", filter.states())
            .whereGiven("seq < ?", filter.below())
            .orderBy("seq DESC")
            .limit(limit + 1L)
            .list(store, OperationLog::entryOf);
    Page<Entry> page = Page.of(found, limit);
    return new OperationPage(
        page.items().stream().map(Entry::operation).toList(),
        page.next(last -> Long.toString(last.seq())));
  }

  private static Entry entryOf(Row row) {
    return new Entry(
        row.number("seq"),
        new StorageOperation(
            row.text("id"),
            row.choice("type", Operation.Type.class),
            row.text("volume"),
            row.text("node"),
            row.text("provider"),
            row.choice("state", State.class),
            row.textOrNull("message"),
            row.time("at"),
            row.timeOrNull("ended_at")));
  }
}
