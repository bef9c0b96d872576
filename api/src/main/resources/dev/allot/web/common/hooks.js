// Behaviour that several views share.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The size of the element that is given the ref; zero until it has been measured. */
export function useSize() {
  const ref = useRef();
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: box }]) =>
      setSize({ width: Math.floor(box.width), height: Math.floor(box.height) }),
    );
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/**
 * Keeps a live list's rows in place while the keyboard or a text selection is in the element that
 * is given the ref. The rows are still brought up to date; none comes or goes.
 */
export function useSteadyRows(rows, keyOf) {
  const ref = useRef();
  const shown = useRef(rows);
  const [, redraw] = useState();
  const selection = getSelection();
  const inUse =
    ref.current?.querySelector(":focus-visible") ||
    (!selection.isCollapsed && ref.current?.contains(selection.anchorNode));
  const fresh = new Map(rows.map((row) => [keyOf(row), row]));
  shown.current = inUse ? shown.current.map((row) => fresh.get(keyOf(row)) ?? row) : rows;
  const held =
    shown.current.length !== rows.length || shown.current.some((row, i) => row !== rows[i]);
  useLayoutEffect(() => {
    if (!held) return undefined;
    const check = () => setTimeout(() => redraw({}));
    const events = ["selectionchange", "focusout"];
    events.forEach((name) => document.addEventListener(name, check));
    return () => events.forEach((name) => document.removeEventListener(name, check));
  }, [held]);
  return { ref, rows: shown.current, held };
}

/** A key handler from a table of actions by key. Keys with a modifier are left to the browser. */
export const onKeys = (actions) => (event) => {
  if (Object.hasOwn(actions, event.key) && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    actions[event.key](event);
  }
};
