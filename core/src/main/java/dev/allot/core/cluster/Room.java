package dev.allot.core.cluster;

import dev.allot.core.resource.Amounts;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one job would find on one node, as attempts are imagined to leave and its own members to
 * arrive.
 */
public final class Room {
  private final Job job;
  private final Amounts amounts;
  private final @Nullable Gpus gpus;
  private int mostMembers;

  /** A job's attempts are alike, so which device each takes does not change how many more fit. */
  private int members;

  private Room(Job job, Amounts amounts, @Nullable Gpus gpus, int mostMembers) {
    this.mostMembers = mostMembers;
    this.job = job;
    this.amounts = amounts;
    this.gpus = gpus;
  }

  /** With nothing on the node, and wherever the job's volumes are. */
  public static Room whenEmpty(Job job, Node node) {
    return new Room(
        job,
        node.capacity().copy(),
        Gpus.areAskedBy(job) ? Gpus.idle(node) : null,
        Integer.MAX_VALUE);
  }

  /** With only what never ends by itself: the attempts of services. */
  public static Room besideServices(Job job, Node node) {
    Room room = whenEmpty(job, node);
    if (node.services > 0) {
      node.attempts.stream()
          .filter(attempt -> attempt.job().isService())
          .forEach(attempt -> room.release(attempt, -1));
    }
    return room;
  }

  /** Once the tasks being stopped are gone and the claimants have started. */
  public static Room uncommitted(Job job, Node node) {
    return less(job, node, node.account()::committed, attempt -> attempt.stage() != Stage.STOPPING);
  }

  /** With all that is on the node, and all that is held there, taken. */
  public static Room untaken(Job job, Node node) {
    return less(job, node, node.account()::demand, _ -> true);
  }

  private static Room less(Job job, Node node, IntToLongFunction taken, Predicate<Attempt> stays) {
    Amounts amounts =
        Amounts.of(node.capacity().size(), d -> node.capacity().get(d) - taken.applyAsLong(d));
    return new Room(
        job,
        amounts,
        Gpus.areAskedBy(job) ? Gpus.taken(node, stays, null) : null,
        job.mostOn(node));
  }

  public Room copy() {
    Room copy = new Room(job, amounts.copy(), gpus == null ? null : gpus.copy(), mostMembers);
    copy.members = members;
    return copy;
  }

  /** Live; it may be negative. */
  public Amounts amounts() {
    return amounts;
  }

  /** How many more members fit. */
  public int slots() {
    int slots = Math.min(amounts.slots(job.request()), mostMembers - members);
    return gpus == null ? slots : Math.clamp(gpus.slots(job) - members, 0, slots);
  }

  /** An attempt leaves, or with a sign of -1 returns. */
  public void release(Attempt attempt, int sign) {
    amounts.add(attempt.job().request(), sign);
    if (gpus != null) {
      gpus.add(attempt.job(), attempt.gpus(), -sign);
    }
  }

  /** Allows no more than so many further members. */
  public void limitTo(int more) {
    mostMembers = (int) Math.min(mostMembers, (long) members + Math.max(0, more));
  }

  public void addMembers(int count) {
    amounts.add(job.request(), -count);
    members += count;
  }
}
