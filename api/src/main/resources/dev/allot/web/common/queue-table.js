// The queue tree as a table, with a bar for each queue. It is one tab stop; arrow keys move in it.
import { useState } from "preact/hooks";
import { bullet, bulletKey, standingOf } from "common/bullet.js";
import { amount, count, number, of, resourceLabel } from "common/format.js";
import { onKeys } from "common/hooks.js";
import { ROOT, lastName, parentOf } from "common/tree.js";
import { badge, card, classes, empty, headings, none, swatch, tags } from "common/view.js";

const { button, div, footer, input, span, table, tbody, td, tr } = tags;

const OPEN_UP_TO = 40;
const ROWS_AT_A_TIME = 150;
const COLUMNS = ["Queue", "", "#Use", "#Guarantee", "#Fair share", "#Limit", "#Waiting"];

function visibleRows(tree, isOpen, search) {
  if (search) {
    const found = [...tree.byPath.values()].filter((queue) =>
      queue.path.toLowerCase().includes(search),
    );
    return found.map((queue) => ({ queue, depth: 0, label: queue.path }));
  }
  const rows = [];
  const visit = (queue, depth) => {
    const open = queue.leaf || queue === tree.root ? undefined : isOpen(queue.path);
    rows.push({ queue, depth, open, label: lastName(queue.path) });
    if (open !== false) tree.children(queue.path).forEach((child) => visit(child, depth + 1));
  };
  visit(tree.root, 0);
  return rows;
}

/** All bars share one scale, which ends just past the longest of them. */
function scaleOf(rows, resource, capacity) {
  const ends = rows
    .filter(({ queue }) => queue.path !== ROOT)
    .map(({ queue }) => standingOf(queue, resource))
    .map(({ use, guarantee, fairShare, limit }) =>
      Math.max(use, guarantee, fairShare, limit <= capacity ? limit : 0),
    );
  return Math.max(0, ...ends) * 1.08 || capacity;
}

function alertOf(queue, { use, waiting, limit }) {
  if (!queue.leaf) return false;
  if (queue.under_notice.tasks > 0)
    return badge("warn", `${number(queue.under_notice.tasks)} on notice`);
  if (queue.covered_waiting > 0) return badge("bad", `${number(queue.covered_waiting)} owed`);
  return waiting > 0 && use >= limit && badge("idle", "at limit");
}

export function QueueTable({ tree, resource, selected, select, links }) {
  const [search, setSearch] = useState("");
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const [toggled, setToggled] = useState(new Map());
  const isOpen = (path) =>
    toggled.get(path) ?? (tree.byPath.size <= OPEN_UP_TO || selected.startsWith(`${path}/`));
  const setOpen = (path, open) => setToggled(new Map(toggled).set(path, open));

  const all = visibleRows(tree, isOpen, search.trim().toLowerCase());
  const at = all.findIndex(({ queue }) => queue.path === selected);
  const rows = all.slice(0, Math.max(most, at + 2));
  const scale = scaleOf(rows, resource, of(tree.capacity, resource));
  const figure = (value) => td({ class: "number" }, value ? amount(resource, value) : none());

  const row = ({ queue, depth, open, label }, index) => {
    const { path } = queue;
    const standing = standingOf(queue, resource);
    const goTo = (target) => (event) => event.currentTarget.parentNode.children[target]?.focus();
    const toParent = (event) =>
      goTo(rows.findIndex((each) => each.queue.path === parentOf(path)))(event);
    return tr(
      {
        key: path,
        class: classes(!queue.leaf && "parent"),
        tabindex: index === Math.max(at, 0) ? 0 : -1,
        "aria-level": depth + 1,
        "aria-expanded": open,
        "aria-selected": path === selected,
        "data-queue": path,
        onFocus: () => {
          // A branch that was open only for the selection must not close under the cursor.
          setToggled(
            new Map([
              ...rows.filter((each) => each.open).map((each) => [each.queue.path, true]),
              ...toggled,
            ]),
          );
          select(path);
        },
        onKeyDown: onKeys({
          ArrowDown: goTo(index + 1),
          ArrowUp: goTo(index - 1),
          Home: goTo(0),
          End: goTo(rows.length - 1),
          ArrowRight: open === false ? () => setOpen(path, true) : goTo(index + 1),
          ArrowLeft: open ? () => setOpen(path, false) : toParent,
        }),
      },
      td(
        div(
          { class: "branch", style: { "--depth": Math.max(0, depth - 1) }, title: path },
          span({ class: "twisty", onClick: () => open !== undefined && setOpen(path, !open) }),
          path !== ROOT && swatch(tree.colour(path)),
          span({ class: "name" }, label),
          alertOf(queue, standing),
        ),
      ),
      td({ class: "bar" }, path !== ROOT && bullet(standing, resource, scale, tree.colour(path))),
      td({ class: "number strong" }, amount(resource, standing.use)),
      figure(standing.guarantee),
      figure(standing.fairShare),
      standing.limit === 0 ? td({ class: "number" }, "0") : figure(standing.limit),
      figure(standing.waiting),
    );
  };

  return card(
    {
      title: "Queues",
      note: resourceLabel(resource),
      class: "queues",
      tools: input({
        type: "search",
        placeholder: "Find a queue",
        "aria-label": "Find a queue",
        value: search,
        onInput: (event) => setSearch(event.target.value),
      }),
    },
    rows.length === 0
      ? empty("No queue has that in its path")
      : div(
          { class: "scroll" },
          table(
            { role: "treegrid", "aria-label": "Queues" },
            headings(COLUMNS),
            tbody(rows.map(row)),
          ),
        ),
    footer(
      bulletKey(),
      all.length > rows.length &&
        button(
          { onClick: () => setMost(rows.length + ROWS_AT_A_TIME) },
          `Show more of ${count(all.length, "queue")}`,
        ),
      links,
    ),
  );
}
