package dev.allot.sim.trace;

/** What a history says about whose a job is, by which it can be sent to a queue. */
public enum Attribute {
  ACCOUNT,
  PARTITION,
  GROUP,
  QOS,
  USER,
  QUEUE
}
