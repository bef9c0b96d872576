package dev.allot.core.cluster;

import dev.allot.core.resource.Amounts;
import dev.allot.core.resource.Dimensions;
import org.jspecify.annotations.Nullable;

/**
 * Open nodes in a grid of available GPU, CPU and memory, each on a logarithmic scale of 64 steps.
 * Bit masks mark the occupied cells, so a look-up skips every cell that is too small.
 */
public final class RoomIndex {
  static final int NO_CELL = -1;
  private static final int STEPS = Long.SIZE;
  private static final int MEBIBYTE_BITS = 20;

  /** What a visitor wants to see next. */
  public enum Next {
    NODE,
    CELL,
    NOTHING
  }

  /** Sees nodes that may have room; one in the same cell as the request may still be too small. */
  public interface Visitor {
    Next visit(Node node, boolean firstInCell);
  }

  private long gpuSteps;
  private final long[] cpuSteps = new long[STEPS];
  private final long[] memorySteps = new long[STEPS * STEPS];
  private final @Nullable Node[] @Nullable [] rows = new Node[STEPS * STEPS][];

  /** Visits the tightest nodes first. */
  public void visit(Amounts request, Visitor visitor) {
    int least = cellOf(request);
    for (long gpus = gpuSteps & (-1L << (least / STEPS / STEPS)); gpus != 0; gpus &= gpus - 1) {
      int gpu = Long.numberOfTrailingZeros(gpus);
      for (long cpus = cpuSteps[gpu] & (-1L << (least / STEPS % STEPS));
          cpus != 0;
          cpus &= cpus - 1) {
        int row = gpu * STEPS + Long.numberOfTrailingZeros(cpus);
        for (long cells = memorySteps[row] & (-1L << (least % STEPS));
            cells != 0;
            cells &= cells - 1) {
          if (visitCell(row(row)[Long.numberOfTrailingZeros(cells)], visitor) == Next.NOTHING) {
            return;
          }
        }
      }
    }
  }

  private static Next visitCell(@Nullable Node first, Visitor visitor) {
    Next next = Next.NODE;
    for (Node node = first; node != null && next == Next.NODE; node = node.nextInCell) {
      next = visitor.visit(node, node.previousInCell == null);
    }
    return next;
  }

  void update(Node node) {
    int cell = node.isOpen() ? cellOf(node.available()) : NO_CELL;
    if (cell != node.cell) {
      if (node.cell != NO_CELL) {
        unlink(node);
      }
      node.cell = cell;
      if (cell != NO_CELL) {
        link(node);
      }
    }
  }

  private void link(Node node) {
    int row = node.cell / STEPS;
    Node first = row(row)[node.cell % STEPS];
    node.previousInCell = null;
    node.nextInCell = first;
    if (first != null) {
      first.previousInCell = node;
    }
    row(row)[node.cell % STEPS] = node;
    memorySteps[row] |= 1L << (node.cell % STEPS);
    cpuSteps[row / STEPS] |= 1L << (row % STEPS);
    gpuSteps |= 1L << (row / STEPS);
  }

  private void unlink(Node node) {
    if (node.nextInCell != null) {
      node.nextInCell.previousInCell = node.previousInCell;
    }
    if (node.previousInCell != null) {
      node.previousInCell.nextInCell = node.nextInCell;
      return;
    }
    int row = node.cell / STEPS;
    row(row)[node.cell % STEPS] = node.nextInCell;
    if (node.nextInCell == null) {
      memorySteps[row] &= ~(1L << (node.cell % STEPS));
    }
    if (memorySteps[row] == 0) {
      cpuSteps[row / STEPS] &= ~(1L << (row % STEPS));
    }
    if (cpuSteps[row / STEPS] == 0) {
      gpuSteps &= ~(1L << (row / STEPS));
    }
  }

  private @Nullable Node[] row(int row) {
    @Nullable Node[] cells = rows[row];
    if (cells == null) {
      cells = new Node[STEPS];
      rows[row] = cells;
    }
    return cells;
  }

  private static int cellOf(Amounts amounts) {
    int row = step(amounts.get(Dimensions.GPU)) * STEPS + step(amounts.get(Dimensions.CPU));
    return row * STEPS + step(amounts.get(Dimensions.MEMORY) >> MEBIBYTE_BITS);
  }

  /** Two steps for each doubling. */
  private static int step(long amount) {
    if (amount < 2) {
      return (int) amount;
    }
    int power = 63 - Long.numberOfLeadingZeros(amount);
    return Math.min(STEPS - 1, 2 * power + (int) ((amount >> (power - 1)) & 1));
  }
}
