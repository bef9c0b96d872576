package dev.allot.agent.supervisor;

import dev.allot.api.isolation.Isolation;
import dev.allot.core.job.AttemptId;
import dev.allot.core.resource.Resources;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Turns requests and reports into bytes, and one connection's bytes back into them. */
public final class Wire {
  /** To be raised with any change here, since a supervisor outlives an upgrade of its agent. */
  public static final int VERSION = 1;

  private ByteBuffer input = ByteBuffer.allocate(16 << 10);

  public static ByteBuffer encode(Request request) {
    Encoder encoded =
        switch (request) {
          case Request.Describe _ -> new Encoder('D');
          case Request.Configure it ->
              it.thresholds()
                  .encode(
                      new Encoder('C')
                          .number(it.agent())
                          .amounts(it.size().amounts())
                          .flag(it.cgroups()))
                  .number(it.ports().first())
                  .number(it.ports().last());
          case Request.Joined it -> new Encoder('J').text(it.cluster()).number(it.epoch());
          case Request.Start it -> {
            Encoder out =
                it.terms()
                    .encode(new Encoder('S').attempt(it.attempt()).amounts(it.resources()))
                    .texts(it.command())
                    .texts(it.environment())
                    .text(it.directory())
                    .text(it.output())
                    .number(it.signal())
                    .flag(it.attached())
                    .flag(it.choosePort())
                    .flag(it.container() != null);
            yield TerminalWire.encode(
                    it.container() == null ? out : it.container().encode(out), it.interactive())
                .serving(it.serving())
                .number(it.graceMillis());
          }
          case Request.CallTerminal it ->
              TerminalWire.encode(
                  new Encoder('T').number(it.request()).attempt(it.attempt()).text(it.name()),
                  it.call());
          case Request.Stop it -> new Encoder('K').attempt(it.attempt()).number(it.graceMillis());
          case Request.Forget it -> new Encoder('F').attempt(it.attempt());
          case Request.AwaitLog it ->
              new Encoder('L')
                  .number(it.request())
                  .attempt(it.attempt())
                  .number(it.cursor())
                  .number(it.waitMillis());
        };
    return encoded.frame();
  }

  static ByteBuffer encode(Report report) {
    Encoder encoded =
        switch (report) {
          case Report.Greeting it ->
              new Encoder('G').number(it.version()).flag(it.hasAnotherAgent());
          case Report.Snapshot it -> {
            Encoder out = new Encoder('S').membership(it.membership()).number(it.attempts().size());
            for (AttemptId attempt : it.attempts()) {
              out.attempt(attempt);
            }
            yield it.tally().encode(out).text(it.isolation().name());
          }
          case Report.Health it -> new Encoder('H').attempt(it.attempt()).flag(it.healthy());
          case Report.PortsAssigned it -> new Encoder('A').attempt(it.attempt()).ports(it.ports());
          case Report.PortChosen it -> new Encoder('P').attempt(it.attempt()).number(it.port());
          case Report.Checkpointed it ->
              new Encoder('C').attempt(it.attempt()).number(it.savedAt());
          case Report.Ended it ->
              new Encoder('E').attempt(it.attempt()).exit(it.exit()).usage(it.usage());
          case Report.Measured it -> new Encoder('M').attempt(it.attempt()).usage(it.usage());
          case Report.Lendable it -> new Encoder('R').amounts(it.total().amounts());
          case Report.LogReady it ->
              new Encoder('L')
                  .number(it.request())
                  .attempt(it.attempt())
                  .number(it.cursor())
                  .flag(it.growing());
          case Report.TerminalAnswered it ->
              TerminalWire.encode(new Encoder('T').number(it.request()), it.answer());
          case Report.Unfit it -> new Encoder('U').text(it.reason());
          case Report.Warning it -> new Encoder('W').text(it.text());
        };
    return encoded.frame();
  }

  /** The reports that these bytes complete. */
  public List<Report> reports(ByteBuffer received) {
    return decode(received, Wire::report);
  }

  List<Request> requests(ByteBuffer received) {
    return decode(received, Wire::request);
  }

  private <T> List<T> decode(ByteBuffer received, Function<Decoder, T> reader) {
    input = Encoder.withRoom(input, received.remaining()).put(received).flip();
    List<T> messages = new ArrayList<>();
    for (Decoder frame; (frame = Decoder.take(input)) != null; ) {
      messages.add(reader.apply(frame));
    }
    input.compact();
    return messages;
  }

  private static Request request(Decoder in) {
    return switch (in.tag()) {
      case 'D' -> new Request.Describe();
      case 'C' ->
          new Request.Configure(
              in.number(),
              new Resources(in.amounts()),
              in.flag(),
              Thresholds.decode(in),
              new PortRange(in.integer(), in.integer()));
      case 'J' -> new Request.Joined(in.text(), in.number());
      case 'S' ->
          new Request.Start(
              in.attempt(),
              in.amounts(),
              Terms.decode(in),
              in.texts(),
              in.texts(),
              in.text(),
              in.text(),
              in.integer(),
              in.flag(),
              in.flag(),
              in.flag() ? ContainerPlan.decode(in) : null,
              TerminalWire.interactive(in),
              in.serving(),
              in.number());
      case 'T' ->
          new Request.CallTerminal(in.number(), in.attempt(), in.text(), TerminalWire.call(in));
      case 'K' -> new Request.Stop(in.attempt(), in.number());
      case 'F' -> new Request.Forget(in.attempt());
      case 'L' -> new Request.AwaitLog(in.number(), in.attempt(), in.number(), in.number());
      default -> throw new IllegalArgumentException("unknown request");
    };
  }

  private static Report report(Decoder in) {
    return switch (in.tag()) {
      case 'G' -> new Report.Greeting(in.integer(), in.flag());
      case 'S' -> {
        Membership membership = in.membership();
        List<AttemptId> attempts = new ArrayList<>();
        for (long left = in.number(); left > 0; left--) {
          attempts.add(in.attempt());
        }
        yield new Report.Snapshot(
            membership, attempts, Tally.decode(in), Isolation.valueOf(in.text()));
      }
      case 'H' -> new Report.Health(in.attempt(), in.flag());
      case 'A' -> new Report.PortsAssigned(in.attempt(), in.ports());
      case 'P' -> new Report.PortChosen(in.attempt(), in.integer());
      case 'C' -> new Report.Checkpointed(in.attempt(), in.number());
      case 'E' -> new Report.Ended(in.attempt(), in.exit(), in.usage());
      case 'M' -> new Report.Measured(in.attempt(), Objects.requireNonNull(in.usage()));
      case 'R' -> new Report.Lendable(new Resources(in.amounts()));
      case 'L' -> new Report.LogReady(in.number(), in.attempt(), in.number(), in.flag());
      case 'T' -> new Report.TerminalAnswered(in.number(), TerminalWire.answer(in));
      case 'U' -> new Report.Unfit(in.text());
      case 'W' -> new Report.Warning(in.text());
      default -> throw new IllegalArgumentException("unknown report");
    };
  }
}
