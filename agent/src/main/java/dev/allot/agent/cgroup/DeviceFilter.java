package dev.allot.agent.cgroup;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.Syscall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/** Denies devices to a version 2 cgroup, which takes a BPF program. It goes with the cgroup. */
final class DeviceFilter {
  private static final int PROG_LOAD = 5;
  private static final int PROG_ATTACH = 8;
  private static final int PROG_TYPE_CGROUP_DEVICE = 15;
  private static final int ATTACH_CGROUP_DEVICE = 6;

  /** The programs of the cgroups above, and of any below, run too. */
  private static final int ALLOW_MULTI = 2;

  private static final int LOAD_WORD = 0x61;
  private static final int AND = 0x57;
  private static final int SET = 0xb7;
  private static final int SKIP_IF_EQUAL = 0x15;
  private static final int SKIP_UNLESS_EQUAL = 0x55;
  private static final int EXIT = 0x95;

  // The registers, and the fields of the request that the second one points to.
  private static final int VERDICT = 0;
  private static final int REQUEST = 1;
  private static final int VALUE = 2;
  private static final int KIND_OFFSET = 0;
  private static final int MAJOR_OFFSET = 4;
  private static final int MINOR_OFFSET = 8;
  private static final int CHARACTER_DEVICE = 2;

  private DeviceFilter() {}

  static void deny(String cgroup, int major, List<Integer> minors) throws IOException {
    long[] code = program(major, minors);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment load = arena.allocate(JAVA_LONG, 3);
      load.set(JAVA_INT, 0, PROG_TYPE_CGROUP_DEVICE);
      load.set(JAVA_INT, 4, code.length);
      load.set(JAVA_LONG, 8, arena.allocateFrom(JAVA_LONG, code).address());
      load.set(JAVA_LONG, 16, Libc.text(arena, "Apache-2.0"));
      int program = bpf(PROG_LOAD, load);
      int target = Libc.OPEN.call(Libc.text(arena, cgroup), 0);
      try {
        bpf(
            PROG_ATTACH,
            arena.allocateFrom(JAVA_INT, target, program, ATTACH_CGROUP_DEVICE, ALLOW_MULTI));
      } finally {
        Libc.CLOSE.call(target);
        Libc.CLOSE.call(program);
      }
    }
  }

  /** Ends in two instructions that allow and two that deny; the tests before them skip there. */
  private static long[] program(int major, List<Integer> minors) {
    int count = minors.size();
    LongStream.Builder code = LongStream.builder();
    code.add(instruction(LOAD_WORD, VALUE, REQUEST, KIND_OFFSET, 0));
    code.add(instruction(AND, VALUE, 0, 0, 0xffff));
    code.add(instruction(SKIP_UNLESS_EQUAL, VALUE, 0, count + 3, CHARACTER_DEVICE));
    code.add(instruction(LOAD_WORD, VALUE, REQUEST, MAJOR_OFFSET, 0));
    code.add(instruction(SKIP_UNLESS_EQUAL, VALUE, 0, count + 1, major));
    code.add(instruction(LOAD_WORD, VALUE, REQUEST, MINOR_OFFSET, 0));
    for (int i = 0; i < count; i++) {
      code.add(instruction(SKIP_IF_EQUAL, VALUE, 0, count - i + 1, minors.get(i)));
    }
    for (int verdict : new int[] {1, 0}) {
      code.add(instruction(SET, VERDICT, 0, 0, verdict));
      code.add(instruction(EXIT, 0, 0, 0, 0));
    }
    return code.build().toArray();
  }

  private static long instruction(long code, long target, long source, long offset, long value) {
    return code | target << 8 | source << 12 | offset << 16 | value << 32;
  }

  private static int bpf(int command, MemorySegment attributes) throws IOException {
    int result =
        Libc.SYSCALL.call(
            Syscall.BPF.number(), command, attributes.address(), attributes.byteSize());
    if (result < 0) {
      throw new IOException("cannot deny it the other GPUs: bpf: " + Libc.describe(-result));
    }
    return result;
  }
}
