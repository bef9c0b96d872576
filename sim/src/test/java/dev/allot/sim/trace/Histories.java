package dev.allot.sim.trace;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.core.Millis;
import dev.allot.sim.Scenario;
import dev.allot.sim.Simulation;
import dev.allot.sim.score.Scorecard;
import dev.allot.sim.score.Scorekeeper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Helpers for tests of histories. */
final class Histories {
  private Histories() {}

  static InputStream text(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  /** The same text as editors, Windows and gzip save it. */
  static List<InputStream> savedForms(String text) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(text.getBytes(UTF_8));
    }
    return List.of(
        text("\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n"),
        text(text.stripTrailing()),
        new ByteArrayInputStream(("\ufeff" + text).getBytes(UTF_16LE)),
        new ByteArrayInputStream(zipped.toByteArray()));
  }

  static Scorecard score(Replay replay) {
    Scenario scenario = replay.scenario(null, Routes.USUAL, Millis.NEVER);
    Scorekeeper scorekeeper = new Scorekeeper();
    return scorekeeper.scorecard(Simulation.replay(scenario, scorekeeper));
  }
}
