package dev.allot.cli.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.InputException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A script as it is captured.
 *
 * @param interpreter the first line's program, and its one argument if it has any
 */
record ScriptText(String file, String text, List<String> interpreter) {
  static final int MAX_BYTES = 512 << 10;

  /** Where a shell would take the word for a command. */
  private static final Pattern SRUN =
      Pattern.compile(
          "(?:^|[;&|(`]|(?<![\\w-])(?:then|do|else|time|(?<exec>exec))\\s)\\s{0,200}(?:\\w{1,99}=\\S{0,200}"
              + " )?srun(?:\\s++(?<first>\\S)|$)");

  /** A byte order mark and Windows's line ends are taken off, since no interpreter wants them. */
  static ScriptText read(String file, byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new InputException(file, 0, "a script has at most 512Ki");
    }
    String text = new String(bytes, UTF_8).replaceFirst("^\ufeff", "").replace("\r\n", "\n");
    List<String> lines = List.of(text.split("\n", -1));
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).contains("\ufffd") || lines.get(i).contains("\0")) {
        throw error(file, i, "is not UTF-8 text; save the script as UTF-8");
      }
    }
    String first = lines.getFirst().stripTrailing();
    if (!first.startsWith("#!") || first.length() == 2) {
      throw error(file, 0, "a script starts with its interpreter, as in #!/bin/bash");
    } else if (first.contains("\r")) {
      throw error(
          file, 0, "ends with a carriage return alone; save the script with Unix line ends");
    }
    return new ScriptText(file, text, List.of(first.substring(2).strip().split("[ \t]+", 2)));
  }

  List<String> lines() {
    return List.of(text.split("\n", -1));
  }

  boolean isBash() {
    return interpreter.getFirst().endsWith("/bash")
        || (interpreter.getFirst().endsWith("/env") && interpreter.getLast().equals("bash"));
  }

  /**
   * With one task and no options, srun only runs its command, and a function stands in for it. Any
   * other use would do something else than under Slurm.
   */
  void checkSrun(int tasks) {
    List<String> lines = lines();
    for (int i = 0; i < lines.size(); i++) {
      Matcher call = SRUN.matcher(lines.get(i).replaceFirst("(^|\\s)#.*", ""));
      while (call.find()) {
        String first = call.group("first");
        if (tasks > 1
            || !isBash()
            || call.group("exec") != null
            || first == null
            || "-\\".contains(first)) {
          throw error(
              file,
              i,
              "Allot has no job steps, so only a bash script with one task can use srun, and"
                  + " without options; run the command directly");
        }
      }
    }
  }

  private static InputException error(String file, int index, String problem) {
    return new InputException(file + ": line " + (index + 1), 0, problem);
  }
}
