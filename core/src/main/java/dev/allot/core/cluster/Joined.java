package dev.allot.core.cluster;

import java.util.AbstractList;
import java.util.List;

/** Several lists read as one, without copying them. */
final class Joined<T> extends AbstractList<T> {
  private final List<List<T>> parts;
  private final int size;

  Joined(List<List<T>> parts) {
    this.parts = parts;
    this.size = parts.stream().mapToInt(List::size).sum();
  }

  @Override
  public T get(int index) {
    int rest = index;
    for (List<T> part : parts) {
      if (rest < part.size()) {
        return part.get(rest);
      }
      rest -= part.size();
    }
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public int size() {
    return size;
  }
}
