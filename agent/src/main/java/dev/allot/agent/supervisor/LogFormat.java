package dev.allot.agent.supervisor;

/**
 * How a log lies on disk. It is numbered segments, of which the first and the latest few are kept.
 * A segment is frames: four bytes with the source in the first and the length in the rest, then
 * that many bytes of output. A later format takes source numbers of its own. A cursor is a segment
 * and a position in it.
 */
public final class LogFormat {
  public static final int STDOUT = 1;
  public static final int STDERR = 2;
  public static final int ALLOT = 3;
  public static final int HEADER_BYTES = 4;
  public static final int MAX_FRAME_BYTES = 64 << 10;
  public static final int SEGMENT_BYTES = 4 << 20;

  /** How many segments after the first are kept, counting the one being written. */
  public static final int TAIL_SEGMENTS = 3;

  private LogFormat() {}

  public static int header(int source, int length) {
    return source << 24 | length;
  }

  public static int source(int header) {
    return header >>> 24;
  }

  public static int length(int header) {
    return header & 0xffffff;
  }

  public static long cursor(long segment, long position) {
    return segment << 24 | position;
  }

  public static long segment(long cursor) {
    return cursor >>> 24;
  }

  public static int position(long cursor) {
    return (int) (cursor & 0xffffff);
  }
}
