package dev.allot.cli.imports;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What an import changed or left out. */
final class Notes {
  private record Note(int line, String text) {}

  private final List<Note> notes = new ArrayList<>();

  void add(Element about, String text) {
    notes.add(
        new Note(about.line(), "line %d: %s: %s".formatted(about.line(), about.describe(), text)));
  }

  void leftOut(Element element, String why) {
    add(element, "not carried over: " + why);
  }

  /** About the file as a whole. */
  void add(String text) {
    notes.add(new Note(Integer.MAX_VALUE, text));
  }

  List<String> inFileOrder() {
    return notes.stream().sorted(Comparator.comparingInt(Note::line)).map(Note::text).toList();
  }
}
