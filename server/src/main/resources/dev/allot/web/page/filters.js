// Controls for lists that the server filters and pages.
import { useEffect, useRef, useState } from "preact/hooks";
import { ROOT } from "common/tree.js";
import { tags } from "common/view.js";

const { button, div, footer, input, option, select, span } = tags;

const TYPING_MILLIS = 200;

/** A field that reports its text once typing pauses. */
export function SearchField({ label, value, change }) {
  const [draft, setDraft] = useState(null);
  const timer = useRef();
  useEffect(() => () => clearTimeout(timer.current), []);
  const onInput = ({ target }) => {
    setDraft(target.value);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      change(target.value);
      setDraft(null);
    }, TYPING_MILLIS);
  };
  return input({
    type: "search",
    class: "wide",
    placeholder: label,
    "aria-label": label,
    value: draft ?? value,
    onInput,
  });
}

export function queueFilter(tree, value, change) {
  // Finished jobs outlive their queues, so the address may name one that the tree lacks.
  const paths = [...new Set([...tree.byPath.keys(), value || ROOT])].slice(1);
  return select(
    { "aria-label": "Queue", value, onChange: (event) => change(event.target.value) },
    option({ value: "" }, "All queues"),
    paths.map((path) => option({ key: path, value: path }, path)),
  );
}

/** Cursors lead only onwards, so the way back is remembered. */
export function Pager({ cursor, next, go, note, labels: [back, onward] = ["Newer", "Older"] }) {
  const before = useRef(new Map());
  if (next) before.current.set(next, cursor);
  // Not `disabled`: a button that has the focus would lose it on reaching the last page.
  const step = (text, possible, target) =>
    button({ "aria-disabled": !possible, onClick: () => possible && go(target) }, text);
  if (!cursor && !next && !note) return null;
  return footer(
    span({ class: "note" }, note),
    div(
      { class: "tools" },
      step(back, cursor, before.current.get(cursor)),
      step(onward, next, next),
    ),
  );
}
