package dev.allot.agent.storage.csi;

import dev.allot.api.wire.Json;

/** The parts of a plugin whose exits are counted. */
public enum CsiService {
  CONTROLLER,
  NODE;

  /** The counter's key. */
  public String terminations() {
    return "csi_" + Json.name(this) + "_plugin_terminations";
  }
}
