package dev.allot.api.isolation;

/** How a node holds its tasks to what they asked for. */
public enum Isolation {
  CGROUP_V2,
  CGROUP_V1,
  /** Memory is watched through /proc, and a task is killed when it is seen above its limit. */
  WATCHED
}
