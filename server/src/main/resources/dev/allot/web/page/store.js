import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any view, and redraws those that use it. */
export function store(value) {
  const readers = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      readers.forEach((reader) => reader(next));
    },
    use() {
      const [, reader] = useState(value);
      useLayoutEffect(() => {
        readers.add(reader);
        return () => readers.delete(reader);
      }, []);
      return value;
    },
  };
}
