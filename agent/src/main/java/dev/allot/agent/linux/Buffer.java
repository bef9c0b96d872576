package dev.allot.agent.linux;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Native memory through which descriptors are read and written. */
public final class Buffer {
  private final ByteBuffer bytes;
  private final long address;

  public Buffer(int size) {
    bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
    address = MemorySegment.ofBuffer(bytes).address();
  }

  /** What the last call read. */
  public ByteBuffer bytes() {
    return bytes;
  }

  /** Returns how much was read: 0 at the end, or minus {@code errno}. */
  public int read(int descriptor) {
    int count = Libc.READ.call(descriptor, address, bytes.capacity());
    bytes.clear().limit(Math.max(count, 0));
    return count;
  }

  /** Writes the start of {@code source}, and returns how much was taken or minus {@code errno}. */
  public int write(int descriptor, ByteBuffer source) {
    int length = Math.min(source.remaining(), bytes.capacity());
    bytes.clear().put(0, source, source.position(), length);
    int count = Libc.WRITE.call(descriptor, address, length);
    source.position(source.position() + Math.max(count, 0));
    return count;
  }
}
