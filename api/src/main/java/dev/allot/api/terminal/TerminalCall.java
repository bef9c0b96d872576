package dev.allot.api.terminal;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user asks of a terminal. Constructors throw {@link IllegalArgumentException}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = TerminalCall.Open.class, name = "open"),
  @JsonSubTypes.Type(value = TerminalCall.Read.class, name = "read"),
  @JsonSubTypes.Type(value = TerminalCall.Write.class, name = "write"),
  @JsonSubTypes.Type(value = TerminalCall.Resize.class, name = "resize"),
  @JsonSubTypes.Type(value = TerminalCall.Interrupt.class, name = "interrupt"),
  @JsonSubTypes.Type(value = TerminalCall.Close.class, name = "close")
})
public sealed interface TerminalCall {
  /** The longest that a read or a write is held before it is answered with no news. */
  long WAIT_MILLIS = 10_000;

  int MAX_WRITE_BYTES = 256 << 10;

  /**
   * Starts a command inside the task, unless the terminal exists.
   *
   * @param pty null for three pipes
   * @param term the value of TERM, if it is to differ from the task's
   */
  record Open(List<String> command, @Nullable Pty pty, @Nullable String term)
      implements TerminalCall {
    public Open {
      if (command == null || command.isEmpty() || "".equals(command.getFirst())) {
        throw new IllegalArgumentException("the command must name a program");
      } else if (command.stream().anyMatch(it -> it == null || it.contains("\0"))) {
        throw new IllegalArgumentException("an argument is null or contains a NUL character");
      } else if (term != null && !Pty.isType(term)) {
        throw new IllegalArgumentException("term is not the name of a type of terminal");
      }
      command = List.copyOf(command);
    }
  }

  /** Asks for a piece of output by its number, from 0, and gives up the piece before it. */
  record Read(long piece) implements TerminalCall {}

  /**
   * Offers input. What the terminal has taken before is skipped. An empty write is never held, and
   * so serves to show that the user is still there.
   *
   * @param offset how many bytes of input come before these
   * @param end whether none comes after them
   */
  @SuppressWarnings("ArrayRecordComponent") // Handed on once; never compared, and never shown.
  record Write(long offset, byte[] bytes, boolean end) implements TerminalCall {
    public Write {
      if (offset < 0 || bytes == null || bytes.length > MAX_WRITE_BYTES) {
        throw new IllegalArgumentException("a write needs an offset, and up to 256Ki of bytes");
      }
    }
  }

  /** Sets the window's size. Pipes ignore it. */
  record Resize(int rows, int columns) implements TerminalCall {
    public Resize {
      Pty.checkSize(rows, columns);
    }
  }

  /** Sends INT, as Ctrl-C on a terminal would. */
  record Interrupt() implements TerminalCall {}

  /** Hangs up on the command if it still runs, and forgets the terminal. */
  record Close() implements TerminalCall {}
}
