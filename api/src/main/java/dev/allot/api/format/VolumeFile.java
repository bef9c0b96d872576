package dev.allot.api.format;

import dev.allot.core.quota.QueueConfig;
import dev.allot.core.resource.Resources;
import dev.allot.core.resource.Units;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A volume as a user asks for it: the body of {@code POST /volumes}.
 *
 * @param block whether it is a raw device rather than a filesystem
 * @param profile null for a pool of the default profile
 * @param node null to leave the choice to the server
 */
public record VolumeFile(
    String name,
    String queue,
    long bytes,
    boolean block,
    @Nullable String profile,
    @Nullable String node) {
  public static final int MAX_BYTES = 16 << 10;
  public static final List<String> KEYS =
      List.of("name", "queue", "size", "block", "profile", "node");

  private static final long SMALLEST = 1 << 20;
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,62}");

  public static VolumeFile read(Mapping volume) {
    volume.allowOnly(KEYS);
    Value name = volume.require("name");
    return new VolumeFile(
        name(name.text(), name),
        volume
            .get("queue")
            .map(queue -> Fields.queuePath(queue.text(), queue))
            .orElse(QueueConfig.DEFAULT_QUEUE),
        size(volume.require("size")),
        volume.get("block").map(Value::bool).orElse(false),
        volume.get("profile").map(Fields::name).orElse(null),
        volume.get("node").map(Fields::nodeName).orElse(null));
  }

  public Map<String, Object> toTree() {
    return new Tree()
        .put("name", name)
        .put("queue", queue)
        .put("size", Amounts.exact(Resources.DISK, bytes))
        .put("block", block)
        .put("profile", profile)
        .put("node", node)
        .toMap();
  }

  public static String name(String name, Value at) {
    if (!NAME.matcher(name).matches()) {
      throw at.error(
          Texts.quote(at.text())
              + " is not allowed: a volume's name is up to 63 letters, digits, '_', '.' or '-'");
    }
    return name;
  }

  static long size(Value value) {
    long bytes = value.parse(text -> Amounts.parse(Resources.DISK, text));
    if (bytes < SMALLEST) {
      throw value.error("must be at least " + Units.format(Resources.DISK, SMALLEST));
    }
    return bytes;
  }
}
