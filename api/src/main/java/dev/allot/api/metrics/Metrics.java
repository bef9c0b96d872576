package dev.allot.api.metrics;

/** Figures that one part of a process took at one instant, ready to be put in either form. */
public interface Metrics {
  void addTo(Exposition prometheus);

  void addTo(MesosSnapshot snapshot);
}
