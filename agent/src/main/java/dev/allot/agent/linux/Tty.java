package dev.allot.agent.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A descriptor that may be a terminal. The numbers are the same on x86-64 and aarch64. */
public record Tty(int descriptor) {
  static final int TIOCSCTTY = 0x540e;

  private static final int TCGETS = 0x5401;
  private static final int TCSETS = 0x5402;
  private static final int TIOCGWINSZ = 0x5413;
  private static final int TIOCSWINSZ = 0x5414;
  private static final int TIOCGPTPEER = 0x5441;
  private static final int TIOCSPTLCK = 0x40045431;

  private static final int O_RDWR = 2;

  /** In characters. */
  public record Size(int rows, int columns) {}

  /** The kernel's {@code struct termios}. Each method returns a changed copy. */
  public static final class Modes {
    private static final int BYTES = 36;
    private static final int INPUT = 0;
    private static final int OUTPUT = 4;
    private static final int LOCAL = 12;
    private static final int QUIT_KEY = 18;
    private static final int READ_TIMEOUT = 22;
    private static final int LEAST_READ = 23;
    private static final int SUSPEND_KEY = 27;

    /** IGNBRK, BRKINT, PARMRK, ISTRIP, INLCR, IGNCR, ICRNL and IXON. */
    private static final int INPUT_PROCESSING = 0x5eb;

    private static final int IUTF8 = 0x4000;
    private static final int OPOST = 0x1;
    private static final int ISIG = 0x1;
    private static final int ICANON = 0x2;
    private static final int ECHO = 0x8;
    private static final int ECHONL = 0x40;
    private static final int IEXTEN = 0x8000;

    private final MemorySegment bytes = MemorySegment.ofArray(new int[BYTES / Integer.BYTES]);

    private Modes() {}

    /** Passes every byte on at once and unchanged, in both directions. */
    public Modes raw() {
      Modes raw =
          plain().with(INPUT, 0, INPUT_PROCESSING).with(LOCAL, 0, ISIG | ICANON | ECHONL | IEXTEN);
      raw.bytes.set(JAVA_BYTE, LEAST_READ, (byte) 1);
      raw.bytes.set(JAVA_BYTE, READ_TIMEOUT, (byte) 0);
      return raw;
    }

    /** Ctrl-C raises its signal, and no other key does. */
    public Modes interruptible() {
      Modes modes = with(LOCAL, ISIG, 0);
      modes.bytes.set(JAVA_BYTE, QUIT_KEY, (byte) 0);
      modes.bytes.set(JAVA_BYTE, SUSPEND_KEY, (byte) 0);
      return modes;
    }

    /** No echo, and output as it was written. */
    public Modes plain() {
      return with(OUTPUT, 0, OPOST).with(LOCAL, 0, ECHO);
    }

    /** Backspace erases a whole UTF-8 character. */
    public Modes unicode() {
      return with(INPUT, IUTF8, 0);
    }

    private Modes with(int field, int set, int cleared) {
      Modes copy = new Modes();
      copy.bytes.copyFrom(bytes);
      copy.bytes.set(JAVA_INT, field, (bytes.get(JAVA_INT, field) | set) & ~cleared);
      return copy;
    }
  }

  /** The master side of a new pseudo-terminal, which never blocks. The caller closes it. */
  public static Tty openMaster() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      int flags = O_RDWR | Libc.O_NOCTTY | Libc.O_NONBLOCK;
      int master = Libc.OPEN.require(Libc.text(arena, "/dev/ptmx"), flags);
      Libc.IOCTL.call(master, TIOCSPTLCK, arena.allocate(JAVA_INT).address());
      return new Tty(master);
    }
  }

  /** A descriptor for the program's side of this master. The caller closes it. */
  public int openPeer() throws IOException {
    return Libc.IOCTL.require(descriptor, TIOCGPTPEER, O_RDWR | Libc.O_NOCTTY);
  }

  /** Null if it is no terminal. */
  public @Nullable Modes modes() {
    Modes modes = new Modes();
    return control(TCGETS, modes.bytes) ? modes : null;
  }

  public void set(Modes modes) {
    control(TCSETS, modes.bytes);
  }

  /** Null if it is no terminal, or has been given no size. */
  public @Nullable Size size() {
    MemorySegment window = MemorySegment.ofArray(new short[4]);
    control(TIOCGWINSZ, window);
    int rows = Short.toUnsignedInt(window.getAtIndex(JAVA_SHORT, 0));
    int columns = Short.toUnsignedInt(window.getAtIndex(JAVA_SHORT, 1));
    return rows == 0 || columns == 0 ? null : new Size(rows, columns);
  }

  public void resize(int rows, int columns) {
    control(TIOCSWINSZ, MemorySegment.ofArray(new short[] {(short) rows, (short) columns, 0, 0}));
  }

  private boolean control(int request, MemorySegment argument) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment held = arena.allocate(argument.byteSize(), 4).copyFrom(argument);
      boolean done = Libc.IOCTL.call(descriptor, request, held.address()) == 0;
      argument.copyFrom(held);
      return done;
    }
  }
}
