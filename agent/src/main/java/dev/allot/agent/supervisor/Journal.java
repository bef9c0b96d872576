package dev.allot.agent.supervisor;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Outcome;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The node's membership, its unacknowledged attempts and a count of the others. Changes show at
 * once and are appended to the file by {@link #flush}; what a full disk refuses is kept for the
 * next one. The file is frames, each followed by its checksum, and a torn end is ignored.
 */
final class Journal implements Convergence.Memory, Closeable {
  private static final int VERSION = 1;
  private static final long COMPACT_AFTER_BYTES = 1 << 20;

  private final Path file;
  private final Map<AttemptId, Entry> entries = new LinkedHashMap<>();
  private Membership membership = new Membership("", "", "", 0);
  private Map<Outcome, Long> forgotten = new EnumMap<>(Outcome.class);
  private ByteBuffer unwritten = ByteBuffer.allocate(4096);
  private FileChannel channel;
  private long size;
  private long compactAt = COMPACT_AFTER_BYTES;

  /** Opens the file, or makes it with a new identity. */
  Journal(Path file) throws IOException {
    this.file = file;
    if (Files.exists(file)) {
      replay(ByteBuffer.wrap(Files.readAllBytes(file)));
      channel = FileChannel.open(file, WRITE).truncate(size);
    } else {
      membership = new Membership(random(), random(), "", 0);
      channel = rewrite();
    }
  }

  @Override
  public Membership membership() {
    return membership;
  }

  @Override
  public Collection<Entry> entries() {
    return entries.values();
  }

  @Override
  public @Nullable Entry get(AttemptId attempt) {
    return entries.get(attempt);
  }

  /** How many attempts have ever ended here, in each way. */
  Map<Outcome, Long> ended() {
    Map<Outcome, Long> ended = new EnumMap<>(forgotten);
    entries.values().forEach(entry -> count(entry, ended));
    return ended;
  }

  @Override
  public void join(String cluster, long epoch) {
    membership = membership.joined(cluster, epoch);
    unwritten = append(unwritten, header());
  }

  @Override
  public void put(Entry entry) {
    entries.put(entry.attempt(), entry);
    unwritten = append(unwritten, encode(entry));
  }

  @Override
  public void forget(AttemptId attempt) {
    count(entries.remove(attempt), forgotten);
    unwritten = append(unwritten, new Encoder('F').attempt(attempt));
  }

  @Override
  public void flush() throws IOException {
    if (unwritten.position() > 0) {
      size += write(channel, unwritten, size);
      unwritten.clear();
    }
    if (size > compactAt) {
      FileChannel old = channel;
      channel = rewrite();
      old.close();
    }
  }

  @Override
  public void sync() throws IOException {
    flush();
    channel.force(false);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** The kernel's generator is ready at once, unlike SecureRandom. */
  private static String random() throws IOException {
    return Files.readString(Path.of("/proc/sys/kernel/random/uuid")).strip();
  }

  private FileChannel rewrite() throws IOException {
    ByteBuffer all = append(ByteBuffer.allocate(4096), header());
    for (Entry entry : entries.values()) {
      all = append(all, encode(entry));
    }
    Path next = file.resolveSibling(file.getFileName() + ".next");
    FileChannel fresh = FileChannel.open(next, CREATE, TRUNCATE_EXISTING, WRITE);
    try (FileChannel directory = FileChannel.open(file.resolveSibling("."))) {
      write(fresh, all, 0);
      fresh.force(false);
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
      directory.force(true);
    } catch (IOException e) {
      fresh.close();
      throw e;
    }
    size = all.position();
    compactAt = 2 * size + COMPACT_AFTER_BYTES;
    return fresh;
  }

  private void replay(ByteBuffer bytes) throws IOException {
    for (Decoder in; (in = Decoder.take(bytes)) != null; size = bytes.position()) {
      int checksum = checksum(bytes.slice((int) size, bytes.position() - (int) size));
      if (bytes.remaining() < Integer.BYTES || bytes.getInt() != checksum) {
        break;
      }
      switch (in.tag()) {
        case 'H' -> {
          if (in.number() > VERSION) {
            throw new IOException(file + " was written by a later version of Allot");
          }
          membership = in.membership();
          forgotten = in.outcomes();
        }
        case 'E' -> {
          Entry entry = decode(in);
          entries.put(entry.attempt(), entry);
        }
        case 'F' -> count(entries.remove(in.attempt()), forgotten);
        default -> throw new IOException(file + " is damaged");
      }
    }
    if (size == 0) {
      throw new IOException(file + " is damaged");
    }
  }

  private Encoder header() {
    return new Encoder('H').number(VERSION).membership(membership).outcomes(forgotten);
  }

  private static void count(@Nullable Entry entry, Map<Outcome, Long> counts) {
    if (entry != null && entry.exit() != null) {
      counts.merge(Tally.outcomeOf(entry.exit()), 1L, Long::sum);
    }
  }

  private static Encoder encode(Entry entry) {
    Encoder out = new Encoder('E').attempt(entry.attempt()).amounts(entry.resources());
    entry.ports().encode(out.flag(entry.revocable()));
    out.number(entry.leader()).text(entry.birth()).number(entry.savedAt());
    return (entry.exit() != null ? out.flag(true).exit(entry.exit()) : out.flag(false))
        .usage(entry.usage());
  }

  private static Entry decode(Decoder in) {
    return new Entry(
        in.attempt(),
        in.amounts(),
        in.flag(),
        Ports.decode(in),
        in.integer(),
        in.text(),
        in.number(),
        in.flag() ? in.exit() : null,
        in.usage());
  }

  private static ByteBuffer append(ByteBuffer to, Encoder record) {
    ByteBuffer frame = record.frame();
    int checksum = checksum(frame.duplicate());
    return Encoder.withRoom(to, frame.remaining() + Integer.BYTES).put(frame).putInt(checksum);
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  private static int write(FileChannel to, ByteBuffer filled, long position) throws IOException {
    ByteBuffer bytes = filled.duplicate().flip();
    while (bytes.hasRemaining()) {
      to.write(bytes, position + bytes.position());
    }
    return bytes.limit();
  }
}
