package dev.allot.api.agent;

import dev.allot.core.Refusal;
import dev.allot.core.text.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A signal that can serve as a task's notice to stop. */
public enum Signal {
  HUP(1),
  INT(2),
  QUIT(3),
  ABRT(6),
  KILL(9),
  USR1(10),
  USR2(12),
  ALRM(14),
  TERM(15),
  URG(23),
  XCPU(24),
  WINCH(28);

  private final int number;

  Signal(int number) {
    this.number = number;
  }

  /** Its number on x86-64 and aarch64 Linux. */
  public int number() {
    return number;
  }

  /** Reads {@code TERM}, {@code sigterm} or {@code 15}; anything else is a {@link Refusal}. */
  public static Signal parse(String text) {
    String name = text.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
    for (Signal signal : values()) {
      if (name.equals(signal.name()) || name.equals(Integer.toString(signal.number))) {
        return signal;
      }
    }
    String hint = Suggestions.hint(name, Arrays.stream(values()).map(Signal::name).toList());
    throw new Refusal(
        Refusal.Kind.INVALID, List.of("signal"), "unknown signal '" + text + "'; " + hint);
  }
}
