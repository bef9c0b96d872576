package dev.allot.core.cluster;

import dev.allot.core.resource.Amounts;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The tasks of a queue, rank, user or node, and their resources, by {@link Stage}. */
@SuppressWarnings("EnumOrdinal") // The ordinals only index arrays in memory, on the hottest path.
public final class Account {
  private static final int STAGES = Stage.values().length;

  private final long[] tasks = new long[STAGES];
  private long[] amounts = new long[0];

  public long tasks(Stage stage) {
    return tasks[stage.ordinal()];
  }

  public long amount(Stage stage, int dimension) {
    int index = dimension * STAGES + stage.ordinal();
    return index < amounts.length ? amounts[index] : 0;
  }

  /** What guarantees and shares are judged by: holds count, and tasks being stopped do not. */
  public long use(int dimension) {
    return amount(Stage.HELD, dimension)
        + amount(Stage.PENCILLED, dimension)
        + amount(Stage.RUNNING, dimension);
  }

  /** What attempts have now. */
  public long occupied(int dimension) {
    return amount(Stage.PENCILLED, dimension) + launched(dimension);
  }

  /** What will be taken once the tasks being stopped are gone and the claimants have started. */
  public long committed(int dimension) {
    return use(dimension) + amount(Stage.STUCK, dimension);
  }

  public long demand(int dimension) {
    return amount(Stage.WAITING, dimension) + amount(Stage.HELD, dimension) + occupied(dimension);
  }

  public long unfinished(int dimension) {
    return demand(dimension)
        + amount(Stage.AWAITING_GANG, dimension)
        + amount(Stage.DEFERRED, dimension);
  }

  long launched(int dimension) {
    return amount(Stage.RUNNING, dimension)
        + amount(Stage.STOPPING, dimension)
        + amount(Stage.STUCK, dimension);
  }

  /** A null stage is outside the account. */
  void move(Amounts request, int count, @Nullable Stage from, @Nullable Stage to) {
    if (amounts.length < request.size() * STAGES) {
      amounts = Arrays.copyOf(amounts, request.size() * STAGES);
    }
    if (from != null) {
      add(from, request, -count);
    }
    if (to != null) {
      add(to, request, count);
    }
  }

  private void add(Stage stage, Amounts request, int count) {
    tasks[stage.ordinal()] += count;
    for (int d = 0; d < request.size(); d++) {
      amounts[d * STAGES + stage.ordinal()] += request.get(d) * count;
    }
  }
}
