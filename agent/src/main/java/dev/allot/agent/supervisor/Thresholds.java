package dev.allot.agent.supervisor;

/**
 * When revocable tasks must give way.
 *
 * @param load5 evict them all above this load average over 5 minutes
 * @param load15 likewise over 15
 * @param stall the part of its time, 0 to 1, that a task of another tier may spend waiting
 * @param freeMemory bytes that the machine must have available, or {@link #BY_MACHINE}
 */
public record Thresholds(double load5, double load15, double stall, long freeMemory) {
  public static final double OFF = Double.POSITIVE_INFINITY;
  public static final long BY_MACHINE = -1;
  public static final Thresholds DEFAULT = new Thresholds(OFF, OFF, 0.25, BY_MACHINE);

  static Thresholds decode(Decoder in) {
    return new Thresholds(in.real(), in.real(), in.real(), in.number());
  }

  Encoder encode(Encoder out) {
    return out.real(load5).real(load15).real(stall).number(freeMemory);
  }
}
