package dev.allot.server.store;

import dev.allot.core.Scheduler;
import dev.allot.core.cluster.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.InflaterInputStream;

/** A scheduler that follows the committed events, until a loop takes it over. */
public final class Replica {
  private static final int EVENTS_AT_ONCE = 5000;

  private static final String SAVED =
      """
      SELECT bytes, %s AS seq FROM snapshot_parts WHERE snapshot = %s ORDER BY part\
      """
          .formatted(number(Journal.SNAPSHOT_SEQ), number(Journal.SNAPSHOT));

  /** It has one row even if there are no events, to show the settings of the same moment. */
  private static final String TAIL =
      """
      SELECT * FROM (SELECT %s AS format, coalesce(%s, 0) AS saved) known
      LEFT JOIN (SELECT seq, type, body FROM events WHERE seq > ? ORDER BY seq LIMIT %d) tail ON TRUE
      ORDER BY seq\
      """
          .formatted(number(Schema.FORMAT), number(Journal.SNAPSHOT_SEQ), EVENTS_AT_ONCE);

  private enum Progress {
    CAUGHT_UP,
    MORE,
    PRUNED
  }

  private final Store store;
  private Scheduler scheduler = new Scheduler();
  private long lastSeq;
  private long snapshotSeq;

  /** Reads the saved snapshot. */
  public Replica(Store store) {
    this.store = store;
    store.setting(Schema.FORMAT).map(Long::parseLong).ifPresent(store.schema()::requireReadable);
    load();
  }

  /** Applies every event that is committed by now. */
  public Replica catchUp() {
    Progress progress;
    do {
      progress = store.query(TAIL, this::replay, lastSeq);
      if (progress == Progress.PRUNED) {
        long before = lastSeq;
        load();
        if (lastSeq <= before) {
          throw new StoreFailure("it is damaged: event " + (before + 1) + " is missing");
        }
      }
    } while (progress != Progress.CAUGHT_UP);
    return this;
  }

  /** The scheduler, for a loop to go on with. The replica is of no use afterwards. */
  public Scheduler promote() {
    store
        .setting(Journal.OBSERVED)
        .ifPresent(json -> scheduler.restore(StoredJson.read(json, Snapshot.Observed.class)));
    return scheduler;
  }

  public long lastSeq() {
    return lastSeq;
  }

  long snapshotSeq() {
    return snapshotSeq;
  }

  private Progress replay(Row row) {
    int count = 0;
    while (row.advance()) {
      store.schema().requireReadable(row.number("format"));
      snapshotSeq = row.number("saved");
      if (row.textOrNull("type") == null) {
        return snapshotSeq > lastSeq ? Progress.PRUNED : Progress.CAUGHT_UP;
      } else if (row.number("seq") > lastSeq + 1) {
        return Progress.PRUNED;
      }
      Journal.decisionIn(row).ifPresent(scheduler::replay);
      lastSeq++;
      count++;
    }
    return count < EVENTS_AT_ONCE ? Progress.CAUGHT_UP : Progress.MORE;
  }

  private void load() {
    record Saved(long seq, List<InputStream> parts) {}
    Saved saved =
        store.query(
            SAVED,
            row -> {
              List<InputStream> parts = new ArrayList<>();
              long seq = 0;
              while (row.advance()) {
                seq = row.number("seq");
                parts.add(new ByteArrayInputStream(row.bytes("bytes")));
              }
              return new Saved(seq, parts);
            });
    if (!saved.parts().isEmpty()) {
      try (InputStream in =
          new InflaterInputStream(
              new SequenceInputStream(Collections.enumeration(saved.parts())))) {
        scheduler = Scheduler.restore(StoredJson.MAPPER.readValue(in, Snapshot.class));
        lastSeq = saved.seq();
      } catch (IOException e) {
        throw new StoreFailure(e);
      }
    }
  }

  private static String number(String setting) {
    return "(SELECT CAST(value AS BIGINT) FROM settings WHERE name = '" + setting + "')";
  }
}
