package dev.allot.agent.supervisor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A disk that is ready for a task.
 *
 * @param path relative to the task's directory
 */
public record Volume(String path, Kind kind, Path source) {
  public enum Kind {
    /** A directory, a file or a device, to be given as it is. */
    PLAIN,
    FILESYSTEM_IMAGE,
    BLOCK_IMAGE
  }

  static List<Volume> decode(Decoder in) {
    List<Volume> volumes = new ArrayList<>();
    for (int left = in.integer(); left > 0; left--) {
      volumes.add(new Volume(in.text(), Kind.valueOf(in.text()), Path.of(in.text())));
    }
    return volumes;
  }

  static void encode(List<Volume> volumes, Encoder out) {
    out.number(volumes.size());
    for (Volume volume : volumes) {
      out.text(volume.path).text(volume.kind.name()).text(volume.source.toString());
    }
  }
}
