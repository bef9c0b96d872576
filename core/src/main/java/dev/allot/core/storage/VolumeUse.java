package dev.allot.core.storage;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A volume that a job's tasks need on their node.
 *
 * @param name {@link #TASK} in it stands for the task's index, which gives each task its own
 * @param bytes the size to make it with if it does not exist, or 0 if it must
 */
public record VolumeUse(String name, long bytes) {
  public static final String TASK = "{task}";

  public boolean differsByTask() {
    return name.contains(TASK);
  }

  public String nameFor(int task) {
    return name.replace(TASK, Integer.toString(task));
  }

  /** Every name that a job of so many tasks uses. */
  public List<String> names(int count) {
    return IntStream.range(0, differsByTask() ? count : 1).mapToObj(this::nameFor).toList();
  }
}
