package dev.allot.bench.live;

/** What users of one node with eight slots wait for. */
enum Measure {
  TASKS("Tasks of /bin/true on 8 slots, without cgroups", "/s"),
  START("Submission to process start", "ms"),
  START_BY_PREEMPTION("The same by preemption", "ms"),
  SUBMISSIONS("Single submissions, 8 clients", "/s"),
  STATUS("The status command, as a whole process", "ms"),
  COLD_START("From nothing to the first job done", "ms"),
  IDLE_MEMORY("Idle memory then", "MiB");

  static final int SLOTS = 8;

  final String title;
  final String unit;

  Measure(String title, String unit) {
    this.title = title;
    this.unit = unit;
  }
}
