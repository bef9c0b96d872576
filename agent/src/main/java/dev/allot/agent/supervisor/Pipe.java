package dev.allot.agent.supervisor;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.allot.agent.linux.Libc;
import dev.allot.agent.linux.Spawner;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A pipe from a process to the supervisor, whose end does not block. */
record Pipe(int readEnd, int writeEnd) {
  static Pipe open() throws Spawner.Failure {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment ends = arena.allocate(JAVA_INT, 2);
      int result = Libc.PIPE2.call(ends.address(), 0);
      if (result < 0) {
        throw Spawner.Failure.ofNode("cannot make a pipe: " + Libc.describe(-result));
      }
      Pipe pipe = new Pipe(ends.getAtIndex(JAVA_INT, 0), ends.getAtIndex(JAVA_INT, 1));
      Libc.FCNTL.call(pipe.readEnd, Libc.F_SETFL, Libc.O_NONBLOCK);
      return pipe;
    }
  }
}
