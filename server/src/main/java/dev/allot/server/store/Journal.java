package dev.allot.server.store;

import static java.util.Objects.requireNonNull;

import dev.allot.api.wire.EventLine;
import dev.allot.core.cluster.Snapshot;
import dev.allot.core.event.Event;
import dev.allot.core.job.JobSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/** The scheduler's durable state: a snapshot, and every event since. Used with the writer only. */
public final class Journal {
  public static final String ACCESS_CHANGE = "AccessChange";

  private static final String REJECTED = "Rejected";
  static final String OBSERVED = "observed";
  static final String SNAPSHOT = "snapshot";
  static final String SNAPSHOT_SEQ = "snapshot_seq";
  private static final int PART_BYTES = 512 << 10;
  private static final Map<String, Class<? extends Event>> EVENT_TYPES =
      eventTypes(Event.class).collect(Collectors.toMap(Class::getSimpleName, type -> type));

  /** A refused submission, which is history but no part of the scheduler's state. */
  private record Rejected(long at, JobSpec spec, String why) {}

  /** A change to users or tokens, which is history too. */
  private record AccessChange(long at, String type, String name, String detail) {}

  private final Writer writer;
  private long lastSeq;
  private long snapshotSeq;
  private @Nullable String actor;

  /** Goes on from where a replica has caught up. */
  public Journal(Writer writer, Replica replica) {
    this.writer = writer;
    lastSeq = replica.lastSeq();
    snapshotSeq = replica.snapshotSeq();
  }

  public long lastSeq() {
    return lastSeq;
  }

  /** The last event that the saved snapshot includes; later ones are needed for recovery. */
  public long snapshotSeq() {
    return snapshotSeq;
  }

  /** Names who causes the events that are appended from now on; null is the scheduler itself. */
  public void actAs(@Nullable String actor) {
    this.actor = actor;
  }

  /** Returns the event's sequence number. */
  public long append(Event event) {
    return append(event.at(), jobOf(event), event);
  }

  public void appendRejection(long at, JobSpec spec, String why) {
    append(at, null, new Rejected(at, spec, why));
  }

  public void appendAccessChange(long at, String type, String name, String detail) {
    append(at, null, new AccessChange(at, type, name, detail));
  }

  /** A row of the events table as people see it. */
  public static EventLine lineOf(Row row) {
    EventLine line =
        switch (row.text("type")) {
          case REJECTED -> {
            Rejected rejected = row.json("body", Rejected.class);
            yield EventLine.rejected(rejected.at(), null, rejected.spec(), rejected.why());
          }
          case ACCESS_CHANGE -> {
            AccessChange change = row.json("body", AccessChange.class);
            yield EventLine.accessChange(
                change.at(), change.type(), change.name(), change.detail());
          }
          default -> EventLine.of(eventOf(row), Long::toString);
        };
    return line.numbered(row.number("seq"), row.textOrNull("actor"));
  }

  /** The job that an event is about, if any. */
  public static @Nullable Long jobOf(Event event) {
    return switch (event) {
      case Event.OfAttempt about -> about.attempt().job();
      case Event.OfJob about -> about.job();
      default -> null;
    };
  }

  /** Stores what the scheduler counts without events, which a standby could not follow. */
  public void saveObserved(String json) {
    writer.set(OBSERVED, json);
  }

  /** A snapshot in parts, each small enough to commit without holding up other writes. */
  public static List<byte[]> encode(Snapshot snapshot) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED)) {
      StoredJson.MAPPER.writeValue(new DeflaterOutputStream(packed, deflater), snapshot);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] whole = packed.toByteArray();
    List<byte[]> parts = new ArrayList<>();
    for (int from = 0; from < whole.length; from += PART_BYTES) {
      parts.add(Arrays.copyOfRange(whole, from, Math.min(whole.length, from + PART_BYTES)));
    }
    return parts;
  }

  /** Stores a part of the next snapshot. Part 0 clears away any that was left unfinished. */
  public void savePart(int part, byte[] bytes) {
    long next = writer.counter(SNAPSHOT) + 1;
    if (part == 0) {
      writer.execute("DELETE FROM snapshot_parts WHERE snapshot = ?", next);
    }
    writer.execute("INSERT INTO snapshot_parts VALUES (?, ?, ?)", next, part, bytes);
  }

  /** Replaces the saved snapshot by the one whose parts were just stored. */
  public void finishSnapshot(long seq) {
    long next = writer.counter(SNAPSHOT) + 1;
    writer.execute("DELETE FROM snapshot_parts WHERE snapshot < ?", next);
    writer.set(SNAPSHOT, next);
    writer.set(SNAPSHOT_SEQ, seq);
    snapshotSeq = seq;
  }

  private long append(long at, @Nullable Long job, Object body) {
    writer.execute(
        "INSERT INTO events (seq, at, job, actor, type, body) VALUES (?, ?, ?, ?, ?, ?)",
        ++lastSeq,
        at,
        job,
        actor,
        body.getClass().getSimpleName(),
        StoredJson.write(body));
    return lastSeq;
  }

  /** The event in a row, unless it is only history. */
  static Optional<Event> decisionIn(Row row) {
    return switch (row.text("type")) {
      case REJECTED, ACCESS_CHANGE -> Optional.empty();
      default -> Optional.of(eventOf(row));
    };
  }

  private static Event eventOf(Row row) {
    String type = row.text("type");
    return row.json("body", requireNonNull(EVENT_TYPES.get(type), type));
  }

  private static Stream<Class<? extends Event>> eventTypes(Class<? extends Event> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses())
            .flatMap(kind -> eventTypes(kind.asSubclass(Event.class)))
        : Stream.of(type);
  }
}
