package dev.allot.agent.storage.csi;

import java.util.List;
import java.util.Map;

/**
 * What later calls need to know of a volume, also when its profile has changed or gone.
 *
 * @param id the plugin's
 */
record CsiVolume(String id, Map<String, String> context, Access access) {
  record Access(boolean block, String fsType, List<String> mountFlags) {}
}
