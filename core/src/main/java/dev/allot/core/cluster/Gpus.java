package dev.allot.core.cluster;

import dev.allot.core.resource.Dimensions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Who has how much of each GPU on one node. Only one user's tasks share a device. */
public final class Gpus {
  public static final int WHOLE = 1000;

  private static final Gpus NONE = new Gpus(0);

  private final int[] used;
  private final @Nullable String[] users;

  private Gpus(int devices) {
    used = new int[devices];
    users = new String[devices];
  }

  static Gpus idle(Node node) {
    int devices = (int) (node.capacity().get(Dimensions.GPU) / WHOLE);
    return devices == 0 ? NONE : new Gpus(devices);
  }

  /** The devices as they are with the given attempts, and every hold but one, on them. */
  static Gpus taken(Node node, Predicate<Attempt> counts, @Nullable Plan except) {
    Gpus gpus = idle(node);
    if (gpus.used.length > 0) {
      for (Attempt attempt : node.attempts) {
        if (!attempt.gpus().isEmpty() && counts.test(attempt)) {
          gpus.add(attempt.job(), attempt.gpus(), 1);
        }
      }
      for (Plan hold : node.holds) {
        if (!hold.equals(except)) {
          gpus.add(hold.job(), hold.gpusOn(node), 1);
        }
      }
    }
    return gpus;
  }

  /** The devices once these attempts, and those being stopped, are gone. */
  public static Gpus onceGone(Node node, Set<Attempt> leaving) {
    return taken(
        node, attempt -> attempt.stage() != Stage.STOPPING && !leaving.contains(attempt), null);
  }

  /** Whether a hold will have devices once the attempts being stopped are gone. */
  public static boolean stillHold(Plan plan, Node node) {
    return taken(node, attempt -> attempt.stage() != Stage.STOPPING, plan).slots(plan.job())
        >= plan.membersOn(node);
  }

  public static boolean areAskedBy(Job job) {
    return job.request().get(Dimensions.GPU) > 0;
  }

  public static boolean arePartlyAskedBy(Job job) {
    return job.request().get(Dimensions.GPU) % WHOLE != 0;
  }

  Gpus copy() {
    Gpus copy = used.length == 0 ? NONE : new Gpus(used.length);
    System.arraycopy(used, 0, copy.used, 0, used.length);
    System.arraycopy(users, 0, copy.users, 0, users.length);
    return copy;
  }

  /** How many of a job's attempts the devices can take. */
  public int slots(Job job) {
    if (!areAskedBy(job)) {
      return Integer.MAX_VALUE;
    }
    int parts = 0;
    for (int device = 0; device < used.length; device++) {
      parts += partsFree(device, job);
    }
    return parts / devicesFor(job);
  }

  /** Whether a job's fraction fits on a device that is in use already. */
  public boolean canShare(Job job) {
    for (int device = 0; device < used.length; device++) {
      if (used[device] > 0 && partsFree(device, job) > 0) {
        return true;
      }
    }
    return false;
  }

  /** Gives one attempt its devices: the preferred ones first, then the fullest that can take it. */
  public List<Integer> take(Job job, Comparator<Integer> preference) {
    if (!areAskedBy(job)) {
      return List.of();
    }
    List<Integer> devices =
        IntStream.range(0, used.length)
            .filter(device -> partsFree(device, job) > 0)
            .boxed()
            .sorted(preference.thenComparingInt(device -> -used[device]))
            .limit(devicesFor(job))
            .sorted()
            .toList();
    add(job, devices, 1);
    return devices;
  }

  /** How much of each device is free, in a new array, least first. */
  public int[] freeParts() {
    int[] free = new int[used.length];
    Arrays.setAll(free, device -> Math.max(0, WHOLE - used[device]));
    Arrays.sort(free);
    return free;
  }

  /** As {@link #freeParts}, once an attempt that fits has taken the fullest devices that it can. */
  public int[] freePartsAfter(Job job) {
    Gpus after = copy();
    for (int i = 0; i < devicesFor(job); i++) {
      int fullest = -1;
      for (int device = 0; device < used.length; device++) {
        if (after.partsFree(device, job) > 0 && (fullest < 0 || used[device] > used[fullest])) {
          fullest = device;
        }
      }
      after.used[fullest] += partOfEach(job);
    }
    return after.freeParts();
  }

  public boolean isIdle(int device) {
    return used[device] == 0;
  }

  /** A node may have come back with fewer devices than its attempts have; those are passed over. */
  void add(Job job, List<Integer> devices, int sign) {
    for (int device : devices) {
      if (device < used.length) {
        boolean isMixed = used[device] > 0 && !job.spec().user().equals(users[device]);
        users[device] = isMixed ? null : job.spec().user();
        used[device] += sign * partOfEach(job);
      }
    }
  }

  private int partsFree(int device, Job job) {
    boolean isOpen = used[device] == 0 || job.spec().user().equals(users[device]);
    return isOpen ? Math.max(0, WHOLE - used[device]) / partOfEach(job) : 0;
  }

  private static int partOfEach(Job job) {
    return (int) Math.min(WHOLE, job.request().get(Dimensions.GPU));
  }

  private static int devicesFor(Job job) {
    return (int)
        Math.min(Integer.MAX_VALUE, Math.ceilDiv(job.request().get(Dimensions.GPU), WHOLE));
  }
}
