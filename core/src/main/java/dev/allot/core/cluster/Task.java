package dev.allot.core.cluster;

import dev.allot.core.job.AttemptId;
import dev.allot.core.job.Outcome;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What starts, retries and is preempted as one: a single task, or a whole gang. */
public final class Task {
  private static final Attempt[] NO_MEMBERS = {};

  private final Job job;
  private final int index;
  private Attempt[] members = NO_MEMBERS;

  int attemptsMade;
  int failures;
  int wins;
  int borrowingWins;
  long readySince;
  int liveMembers;
  @Nullable Plan plan;
  @Nullable Outcome setback;

  Task(Job job, int index) {
    this.job = job;
    this.index = index;
    this.readySince = job.openedAt;
  }

  public Job job() {
    return job;
  }

  public int index() {
    return index;
  }

  public int failures() {
    return failures;
  }

  /** Plans with victims that it has won since its claim budget was last renewed. */
  public int wins() {
    return wins;
  }

  public int borrowingWins() {
    return borrowingWins;
  }

  /** In the future while it backs off. */
  public long readySince() {
    return readySince;
  }

  public @Nullable Plan plan() {
    return plan;
  }

  /** How the first member of the present attempt to end other than by finishing ended. */
  public @Nullable Outcome setback() {
    return setback;
  }

  public int liveMembers() {
    return liveMembers;
  }

  AttemptId nextAttempt(int member) {
    return new AttemptId(job.id(), index + member, Math.max(attemptsMade, job.attemptsSkipped) + 1);
  }

  /** The members that still have room. */
  public List<Attempt> attempts() {
    if (liveMembers == members.length) {
      return members.length == 1 ? List.of(members[0]) : List.of(members);
    }
    return Arrays.stream(members).filter(Attempt::isLive).toList();
  }

  /** Every member of the present attempt, ended ones too. */
  List<Attempt> members() {
    return Arrays.asList(members);
  }

  @Nullable Attempt member(int member) {
    return member >= 0 && member < members.length ? members[member] : null;
  }

  void addMember(int member, Attempt attempt) {
    if (members.length == 0) {
      members = new Attempt[job.width()];
    }
    members[member] = attempt;
  }

  void clearMembers() {
    members = NO_MEMBERS;
    setback = null;
  }

  boolean hasHistory() {
    return attemptsMade > 0 || wins > 0 || plan != null || readySince > job.openedAt;
  }
}
