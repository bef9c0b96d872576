package dev.allot.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A user at a terminal of 30 rows and 100 columns, which {@code script} provides. */
public final class Screen {
  private final Sandbox box;
  private final String name = "screen-" + UUID.randomUUID();
  private final Running running;
  private final OutputStream keys;

  /** Starts {@code allot} with arguments that a shell will read. */
  public Screen(Sandbox box, String arguments) throws IOException {
    this.box = box;
    box.write(
        name + ".sh",
        """
        stty rows 30 cols 100; tty > %s.tty; before=$(stty -g)
        "$ALLOT" %s; code=$?
        [ "$(stty -g)" = "$before" ] && echo "restored after $code"
        """
            .formatted(name, arguments));
    box.shell("mkfifo " + name).exits(0);
    running = box.shell("TERM=vt100 script -qfec 'sh %1$s.sh' /dev/null < %1$s".formatted(name));
    keys = Files.newOutputStream(box.file(name));
  }

  public Screen type(String text) throws IOException {
    keys.write(text.getBytes(UTF_8));
    return this;
  }

  public Screen shows(String text) {
    running.says(text);
    return this;
  }

  public Screen resize(int rows, int columns) throws IOException {
    Path tty = Path.of(box.awaitLine(name + ".tty"));
    box.shell("stty -F %s rows %d cols %d".formatted(tty, rows, columns)).exits(0);
    return this;
  }

  /** The command must end with this code, and leave the terminal as it found it. */
  public void endsWith(int code) throws IOException {
    assertThat(running.exits(0).out()).contains("restored after " + code + "\r\n");
    keys.close();
  }
}
