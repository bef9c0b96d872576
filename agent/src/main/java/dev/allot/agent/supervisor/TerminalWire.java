package dev.allot.agent.supervisor;

import dev.allot.api.terminal.Interactive;
import dev.allot.api.terminal.Pty;
import dev.allot.api.terminal.TerminalAnswer;
import dev.allot.api.terminal.TerminalCall;
import dev.allot.api.terminal.TerminalState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The part of {@link Wire} that carries terminals' records. */
final class TerminalWire {
  private TerminalWire() {}

  static Encoder encode(Encoder out, @Nullable Interactive interactive) {
    return interactive == null
        ? encodePty(out, null)
        : encodePty(out, interactive.pty()).number(interactive.patienceMillis());
  }

  static @Nullable Interactive interactive(Decoder in) {
    Pty pty = pty(in);
    return pty == null ? null : new Interactive(pty, in.number());
  }

  static Encoder encode(Encoder out, TerminalCall call) {
    return switch (call) {
      case TerminalCall.Open it ->
          encodePty(out.text("open").texts(it.command()), it.pty())
              .text(Objects.requireNonNullElse(it.term(), ""));
      case TerminalCall.Read it -> out.text("read").number(it.piece());
      case TerminalCall.Write it ->
          out.text("write").number(it.offset()).bytes(it.bytes()).flag(it.end());
      case TerminalCall.Resize it -> out.text("resize").number(it.rows()).number(it.columns());
      case TerminalCall.Interrupt _ -> out.text("interrupt");
      case TerminalCall.Close _ -> out.text("close");
    };
  }

  static TerminalCall call(Decoder in) {
    return switch (in.text()) {
      case "open" -> new TerminalCall.Open(in.texts(), pty(in), orNull(in.text()));
      case "read" -> new TerminalCall.Read(in.number());
      case "write" -> new TerminalCall.Write(in.number(), in.bytes(), in.flag());
      case "resize" -> new TerminalCall.Resize(in.integer(), in.integer());
      case "interrupt" -> new TerminalCall.Interrupt();
      case "close" -> new TerminalCall.Close();
      default -> throw new IllegalArgumentException("unknown call");
    };
  }

  static Encoder encode(Encoder out, TerminalAnswer answer) {
    TerminalState state = answer.state();
    if (state == null) {
      return out.flag(false).text(Objects.requireNonNull(answer.refusal()).name());
    }
    out.flag(true).number(state.attempt()).number(state.taken()).number(state.next());
    out.bytes(state.stdout()).bytes(state.stderr());
    return state.exitCode() == null ? out.flag(false) : out.flag(true).number(state.exitCode());
  }

  static TerminalAnswer answer(Decoder in) {
    return in.flag()
        ? TerminalAnswer.of(
            new TerminalState(
                in.integer(),
                in.number(),
                in.number(),
                in.bytes(),
                in.bytes(),
                in.flag() ? in.integer() : null))
        : TerminalAnswer.of(TerminalAnswer.Refusal.valueOf(in.text()));
  }

  private static Encoder encodePty(Encoder out, @Nullable Pty pty) {
    return pty == null
        ? out.flag(false)
        : out.flag(true).number(pty.rows()).number(pty.columns()).flag(pty.plain());
  }

  private static @Nullable Pty pty(Decoder in) {
    return in.flag() ? new Pty(in.integer(), in.integer(), in.flag()) : null;
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
