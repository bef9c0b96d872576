// The cluster at a glance. Each resource's tile also chooses it for everything below.
import { amount, count, number, of, resourceLabel, resourcesIn, work } from "common/format.js";
import { OTHER_COLOUR, ROOT } from "common/tree.js";
import { percent, tags } from "common/view.js";

const { button, div, span } = tags;

const tileParts = (label, aside, figure, rest) => [
  span({ class: "label" }, label, span({ class: "aside" }, aside)),
  span({ class: "figure" }, figure, span({ class: "rest" }, rest)),
];

function resourceTile(tree, resource, chosen, choose) {
  const capacity = of(tree.capacity, resource);
  const useOf = (path) => of(tree.byPath.get(path).running.resources, resource);
  const parts = [...tree.colours(ROOT)].map(([path, colour]) => [useOf(path), colour]);
  parts.push([useOf(ROOT) - parts.reduce((sum, [use]) => sum + use, 0), OTHER_COLOUR]);
  return button(
    {
      key: resource,
      class: "tile",
      "aria-pressed": resource === chosen,
      onClick: () => choose(resource),
    },
    ...tileParts(
      resourceLabel(resource),
      `${Math.floor((100 * useOf(ROOT)) / capacity)}%`,
      amount(resource, useOf(ROOT)),
      `of ${amount(resource, capacity)}`,
    ),
    span(
      { class: "meter" },
      parts.map(
        ([use, background]) =>
          use > 0 && span({ style: { width: percent(use, capacity), background } }),
      ),
    ),
  );
}

export function Summary({ tree, resource, choose }) {
  const { root } = tree;
  const tile = (label, figure, rest, detail) =>
    div(
      { class: "tile" },
      ...tileParts(label, "", number(figure), rest),
      span({ class: "detail" }, detail),
    );
  const lost = of(root.lost_suffered, resource);
  const waiting = root.waiting.tasks + root.held.tasks;
  const tasks = (value) => (value === 1 ? "task" : "tasks");
  return div(
    { class: "tiles" },
    resourcesIn(tree.capacity).map((name) => resourceTile(tree, name, resource, choose)),
    tile(
      "Running",
      root.running.tasks,
      tasks(root.running.tasks),
      `in ${count(root.running_jobs, "job")}`,
    ),
    tile("Waiting", waiting, tasks(waiting), `${number(root.covered_waiting)} within a guarantee`),
    tile("Preempted", root.preempted, tasks(root.preempted), `${work(resource, lost)} lost`),
  );
}
