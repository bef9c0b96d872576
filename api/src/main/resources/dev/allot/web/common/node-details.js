// What one node has, and who is using it.
import { h } from "preact";
import { amount, amounts, count, of, resourceLabel, resourcesIn } from "common/format.js";
import { stateBadge } from "common/node-state.js";
import { Time, card, empty, percent, swatch, tags } from "common/view.js";

const { dd, div, dl, dt, h3, li, p, span, ul } = tags;

const ISOLATION = { cgroup_v2: "cgroups v2", cgroup_v1: "cgroups v1", watched: "None; memory is only watched" };

function meter(tree, node, resource) {
  const capacity = node.resources[resource];
  return div(
    { class: "gauge" },
    span(resourceLabel(resource)),
    span(
      { class: "muted" },
      `${amount(resource, of(node.used, resource))} of ${amount(resource, capacity)}`,
    ),
    span(
      { class: "meter" },
      Object.entries(node.used_by_queue).map(
        ([path, used]) =>
          of(used, resource) > 0 &&
          span({
            style: { width: percent(used[resource], capacity), background: tree.colour(path) },
          }),
      ),
    ),
  );
}

export function NodeDetails({ tree, node }) {
  if (!node) {
    return card(
      { title: "Node", class: "node-details" },
      empty("No node is chosen", "Choose one on the map to see what runs on it."),
    );
  }
  const queues = Object.entries(node.used_by_queue);
  const labels = Object.entries(node.labels).filter(([name]) => name !== "node");
  return card(
    {
      title: node.name,
      class: "node-details",
      tools: stateBadge(node),
    },
    div(
      { class: "body" },
      node.note && p({ class: "notice" }, node.note),
      node.reason &&
        p(
          { class: "notice" },
          node.reachable ? "" : "Cordoned: ",
          node.reason,
          node.drain_by && node.tasks > 0 && ["; deadline ", h(Time, { at: node.drain_by })],
        ),
      resourcesIn(node.resources).map((resource) => meter(tree, node, resource)),
      h3(count(node.tasks, "task")),
      ul(
        { class: "tenants" },
        queues.map(([path, used]) =>
          li(
            { key: path },
            div(swatch(tree.colour(path)), path),
            div({ class: "muted" }, amounts(used)),
          ),
        ),
      ),
      Object.keys(node.held).length > 0 && [h3("Held for claimants"), div(amounts(node.held))],
      Object.keys(node.lent).length > 0 && [h3("Lent to revocable tasks"), div(amounts(node.lent))],
      node.dedicated_to.length > 0 && [h3("Dedicated to"), div(node.dedicated_to.join(", "))],
      node.isolation && [h3("Isolation"), div(ISOLATION[node.isolation])],
      labels.length > 0 && [h3("Labels"), dl(labels.map(([name, value]) => [dt(name), dd(value)]))],
    ),
  );
}
