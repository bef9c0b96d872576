package dev.allot.cli.faults;

/** A mistake that can be planted, with the complaint by which it must be found. */
enum Bug {
  NONE(""),
  ANSWERS_BEFORE_THE_COMMIT("acknowledged job"),
  ORDERS_BEFORE_THE_COMMIT("never committed"),
  STORE_HAS_NO_FENCE("a leader that had been replaced"),
  REPLAY_SKIPS_CHECKPOINTS("recovered state differs"),
  LOST_MEANS_DEAD("runs twice at once"),
  NODE_DOES_NOT_SYNC("started twice"),
  NODE_KEEPS_NO_TRACE("started twice"),
  HELLO_LISTS_NOTHING("is overcommitted"),
  EXITS_ARE_TOLD_ONCE("did not finish");

  final String complaint;

  Bug(String complaint) {
    this.complaint = complaint;
  }
}
