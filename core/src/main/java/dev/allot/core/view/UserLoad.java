package dev.allot.core.view;

/** One user's unfinished work, in all queues. */
public record UserLoad(int jobs, long tasks) {
  public static final UserLoad NONE = new UserLoad(0, 0);

  public UserLoad plus(UserLoad more) {
    return new UserLoad(jobs + more.jobs, tasks + more.tasks);
  }
}
