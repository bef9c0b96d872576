// Every node as a tile, filled with the colours of the queues that run on it.
import { h } from "preact";
import { useMemo } from "preact/hooks";
import { amount, entry, number, of, quantity, resourceLabel, resourcesIn } from "common/format.js";
import { NodeDetails } from "common/node-details.js";
import { NodeGrid } from "common/node-grid.js";
import { remarks, troubles } from "common/node-state.js";
import { choiceOf } from "common/overview.js";
import { OTHER_COLOUR, ROOT, branchOf, fullName, lastName } from "common/tree.js";
import { card, empty, segments, swatch, tags } from "common/view.js";

const { div, input, label, li, option, select, ul } = tags;

/** Above this many nodes, tiles lose their text. */
const MOST_NAMED = 150;
const HELD_COLOUR = "var(--text)";
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** What a node's tile is filled with: amounts by colour, in the legend's order. */
function partsOf(node, resource, scope, colours) {
  const parts = new Map([...colours.values(), OTHER_COLOUR].map((colour) => [colour, 0]));
  for (const [path, used] of Object.entries(node.used_by_queue)) {
    const colour = colours.get(path === scope ? path : branchOf(path, scope)) ?? OTHER_COLOUR;
    parts.set(colour, parts.get(colour) + of(used, resource));
  }
  // Held room is still its victims' until they exit; only the part that is already free shows.
  const free = of(node.resources, resource) - of(node.used, resource);
  return parts.set(HELD_COLOUR, Math.min(free, of(node.held, resource)));
}

/** Stripes in a small square are noise, so all of its use takes the colour of the largest part. */
function blended(parts) {
  const [colour] = [...parts].reduce((a, b) => (b[1] > a[1] ? b : a));
  return [[colour, [...parts.values()].reduce((sum, used) => sum + used)]];
}

function fill(parts, capacity) {
  let sum = 0;
  const stops = [...parts]
    .filter(([, used]) => used > 0)
    .map(([colour, used]) => `${colour} 0 ${((100 * (sum += used)) / capacity).toFixed(1)}%`);
  return stops.length > 0 ? `linear-gradient(var(--towards), ${stops}, transparent 0)` : "none";
}

function tileOf(node, { resource, scope, colours, blend }) {
  const capacity = of(node.resources, resource);
  // A node without the chosen resource is shown by one that it has.
  const shown = capacity > 0 ? resource : (resourcesIn(node.resources)[0] ?? resource);
  const size = of(node.resources, shown);
  const figure = `${amount(shown, of(node.used, shown))} / ${quantity(shown, size)}`;
  const parts = partsOf(node, shown, scope, colours);
  return {
    name: node.name,
    figure,
    remark: remarks(node),
    standing: !node.reachable ? "away" : node.state === "ready" ? "" : "closed",
    fill: fill(blend ? blended(parts) : parts, size),
  };
}

const matches = (node, search) =>
  node.name.toLowerCase().includes(search) ||
  remarks(node).toLowerCase().includes(search) ||
  Object.entries(node.labels).some(([name, value]) =>
    `${name}=${value}`.toLowerCase().includes(search),
  );

function groupsOf(nodes, groupBy) {
  const groups = Map.groupBy(nodes, (node) => {
    const value = entry(node.labels, groupBy);
    return !groupBy ? "" : value === undefined ? `no ${groupBy}` : `${groupBy} ${value}`;
  });
  return [...groups].sort(([a], [b]) => byName(a, b));
}

function labelNames(nodes) {
  const names = new Set();
  nodes.forEach((node) => Object.keys(node.labels).forEach((name) => names.add(name)));
  names.delete("node");
  return [...names].sort();
}

const chooser = (text, value, options, choose) =>
  label(
    text,
    select(
      { value, onChange: (event) => choose(event.target.value) },
      options.map(([each, name]) => option({ key: each, value: each }, name)),
    ),
  );

function legend(tree, scope, colours) {
  const hasOthers = scope !== ROOT || tree.children(ROOT).length > colours.size;
  return ul(
    { class: "legend" },
    [...colours].map(([path, colour]) => li(swatch(colour), lastName(path))),
    hasOthers && li(swatch(OTHER_COLOUR), "others"),
    li(swatch(HELD_COLOUR), "held for a claimant"),
    li(swatch("var(--track)"), "free"),
  );
}

export function NodeMap({ tree, nodes, route, hint }) {
  const { resource, path: scope } = choiceOf(tree, route.params);
  const { node: selected, group: groupBy = "", find = "" } = route.params;
  const search = find.trim().toLowerCase();
  const colours =
    tree.children(scope).length > 0 ? tree.colours(scope) : new Map([[scope, tree.colour(scope)]]);
  const colourKey = [...colours].join();

  const labels = useMemo(() => labelNames(nodes), [nodes]);
  const groups = useMemo(() => {
    const found = nodes
      .filter((node) => matches(node, search))
      .sort((a, b) => byName(a.name, b.name));
    const look = { resource, scope, colours, blend: scope === ROOT && found.length > MOST_NAMED };
    return groupsOf(found, groupBy).map(([title, members]) => ({
      title,
      tiles: members.map((node) => tileOf(node, look)),
    }));
  }, [nodes, search, groupBy, resource, scope, colourKey]);
  const queues = useMemo(
    () => [...tree.byPath.keys()].map((path) => [path, fullName(path)]),
    [tree],
  );

  if (nodes.length === 0)
    return card({ title: "Nodes" }, empty("No node has joined", ...(hint ?? [])));
  const shown = groups.reduce((sum, group) => sum + group.tiles.length, 0);
  const resources = resourcesIn(tree.capacity).map((name) => [name, resourceLabel(name)]);
  return div(
    { class: "nodes" },
    card(
      {
        title: "Nodes",
        note: [
          `${search ? `${number(shown)} of ` : ""}${number(nodes.length)}`,
          ...troubles(nodes),
        ].join(" · "),
        tools: [
          segments("Resource", resources, resource, (name) => route.set({ resource: name })),
          chooser("Colour", scope, queues, (queue) =>
            route.set({ queue: queue === ROOT ? "" : queue }),
          ),
          labels.length > 0 &&
            chooser(
              "Group",
              groupBy,
              [["", "None"], ...labels.map((name) => [name, name])],
              (group) => route.set({ group }),
            ),
          input({
            type: "search",
            placeholder: "Name, label or state",
            "aria-label": "Find nodes by name, label or state",
            value: find,
            onInput: (event) => route.set({ find: event.target.value }),
          }),
        ],
      },
      div({ class: "map-legend" }, legend(tree, scope, colours)),
      shown === 0
        ? empty("No node has that name, label or state")
        : h(NodeGrid, {
            groups,
            named: shown <= MOST_NAMED,
            selected,
            select: (node) => route.set({ node }),
          }),
    ),
    h(NodeDetails, { tree, node: nodes.find((node) => node.name === selected) }),
  );
}
