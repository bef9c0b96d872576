package dev.allot.api.format;

import dev.allot.core.resource.Resources;
import dev.allot.core.storage.VolumeUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a job's {@code volumes}. Its name and path may hold {@code {task}}.
 *
 * @param path relative to the task's directory, and inside it
 * @param bytes the size to make it with if it is missing, or 0 if it must exist; {@code block} and
 *     {@code profile} likewise concern only a missing volume
 */
public record JobVolume(
    String name, String path, long bytes, boolean block, @Nullable String profile) {
  private static final int MAX_VOLUMES = 16;
  private static final int MAX_PATH = 200;

  /** Reads options of the form {@code NAME:PATH[,KEY=VALUE…]} as a file's list would be. */
  public static Value fromOptions(String option, List<String> texts) {
    Sequence entries = new Sequence(Place.top(0).key(option, 0));
    for (String text : texts) {
      String[] parts = text.split(",", -1);
      Mapping entry = Mapping.empty();
      put(entry, option, "name", split(option, parts[0], ":", "NAME:PATH")[0]);
      put(entry, option, "path", split(option, parts[0], ":", "NAME:PATH")[1]);
      for (int i = 1; i < parts.length; i++) {
        String[] pair = split(option, parts[i], "=", "KEY=VALUE, such as size=1Gi,");
        put(entry, option, pair[0].strip(), pair[1]);
      }
      entries.add(entry);
    }
    return entries;
  }

  /** The part that the scheduler knows of. */
  public VolumeUse use() {
    return new VolumeUse(name, bytes);
  }

  public String pathFor(int task) {
    return path.replace(VolumeUse.TASK, Integer.toString(task));
  }

  static List<JobVolume> readAll(Value list, int count) {
    if (list.list().size() > MAX_VOLUMES) {
      throw list.error("has more than the limit of " + MAX_VOLUMES + " volumes");
    }
    List<JobVolume> volumes = new ArrayList<>();
    for (Value item : list.list()) {
      JobVolume volume = read(item.mapping(), count);
      for (JobVolume earlier : volumes) {
        if (earlier.name.equals(volume.name)) {
          throw item.mapping().require("name").error(Texts.quote(volume.name) + " is named twice");
        } else if (earlier.encloses(volume) || volume.encloses(earlier)) {
          throw item.mapping()
              .require("path")
              .error("overlaps the path of volume " + Texts.quote(earlier.name));
        }
      }
      volumes.add(volume);
    }
    return List.copyOf(volumes);
  }

  Map<String, Object> toTree() {
    return new Tree()
        .put("name", name)
        .put("path", path)
        .put("size", bytes == 0 ? null : Amounts.exact(Resources.DISK, bytes))
        .put("block", block ? true : null)
        .put("profile", profile)
        .toMap();
  }

  private boolean encloses(JobVolume other) {
    return (other.path + "/").startsWith(path + "/");
  }

  private static JobVolume read(Mapping entry, int count) {
    entry.allowOnly(List.of("name", "path", "size", "block", "profile"));
    Value name = entry.require("name");
    VolumeFile.name(name.text().replace(VolumeUse.TASK, Integer.toString(count - 1)), name);
    if (entry.get("size").isEmpty()) {
      for (String key : List.of("block", "profile")) {
        if (entry.get(key).isPresent()) {
          throw entry.require(key).error("says how to make a missing volume, so it needs a size");
        }
      }
    }
    return new JobVolume(
        name.text(),
        path(entry.require("path")),
        entry.get("size").map(VolumeFile::size).orElse(0L),
        entry.get("block").map(Value::bool).orElse(false),
        entry.get("profile").map(Fields::name).orElse(null));
  }

  private static String path(Value value) {
    String written = value.text();
    List<String> steps =
        Stream.of(written.split("/", -1))
            .filter(step -> !step.isEmpty() && !step.equals("."))
            .toList();
    if (written.length() > MAX_PATH || !Texts.isPrintable(written)) {
      throw value.error("must have at most " + MAX_PATH + " characters, all of them visible");
    } else if (written.startsWith("/") || steps.isEmpty() || steps.contains("..")) {
      throw value.error(
          Texts.quote(written) + " is not inside the task's directory; write it like data/ckpt");
    }
    return String.join("/", steps);
  }

  private static String[] split(String option, String text, String separator, String form) {
    String[] halves = text.split(separator, 2);
    if (halves.length < 2) {
      throw Value.of(option, text).error("expected " + form + " but found " + Texts.quote(text));
    }
    return halves;
  }

  private static void put(Mapping entry, String option, String key, String text) {
    Value value = Value.of(option + " " + key, text);
    if (entry.entries().containsKey(key)) {
      throw value.error("is given twice");
    }
    entry.put(key, 0, value);
  }
}
