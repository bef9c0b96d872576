package dev.allot.cli.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.format.InputException;
import dev.allot.api.format.QueueFile;
import java.util.List;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;

/** A fair-scheduler.xml as a queue file, with what was changed or left out. */
record Conversion(String queueFile, List<String> notes) {
  static Conversion of(byte[] xml) {
    Element top = Element.read(xml);
    if (!top.tag().equals("allocations")) {
      throw top.error("a fair-scheduler.xml starts with <allocations>");
    }
    Notes notes = new Notes();
    String yaml =
        new Dump(DumpSettings.builder().setSplitLines(false).build())
            .dumpToString(new Allocations(top, notes).convert());
    try {
      QueueFile.read(QueueFile.document(yaml.getBytes(UTF_8)));
    } catch (InputException e) {
      throw top.error("is too much for a queue file: " + (e.field() + " " + e.problem()).strip());
    }
    return new Conversion(yaml, notes.inFileOrder());
  }
}
