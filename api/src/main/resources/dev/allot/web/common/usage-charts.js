// The overview's two charts: who has had a resource, and one queue against its entitlements.
import { h } from "preact";
import { useMemo } from "preact/hooks";
import { resourceLabel } from "common/format.js";
import { TimeChart } from "common/time-chart.js";
import { OTHER_COLOUR, ROOT, fullName, lastName, parentOf } from "common/tree.js";
import { card, empty } from "common/view.js";

const peak = (...lists) => Math.max(0, ...lists.flat());

/** A leaf has nothing below it to stack, so it is shown among its siblings. */
const scopeOf = (tree, path) => (tree.children(path).length > 0 ? path : parentOf(path));

/** The queues whose history the charts of a queue need. */
export function chartedQueues(tree, path) {
  const scope = scopeOf(tree, path);
  return [...new Set([path, scope, ...tree.colours(scope).keys()])];
}

function stack(tree, scope, tracks) {
  const total = tracks.get(scope);
  let below = total.use.map(() => 0);
  const series = [];
  const addLayer = (label, colour, values) => {
    below = below.map((sum, i) => sum + values[i]);
    series.unshift({ label, colour, kind: "layer", values, drawn: below });
  };
  for (const [path, colour] of tree.colours(scope)) {
    if (tracks.has(path)) addLayer(lastName(path), colour, tracks.get(path).use);
  }
  // Samples have seven digits, so a smaller remainder is only rounding.
  const rest = total.use.map((use, i) => (use - below[i] > use * 1e-5 ? use - below[i] : 0));
  if (peak(rest) > 0) addLayer("others", OTHER_COLOUR, rest);
  return { series, highest: peak(total.use, scope === ROOT ? total.limit : []) };
}

function entitlements(tree, path, track) {
  const isRoot = path === ROOT;
  const colour = isRoot ? "var(--accent)" : tree.colour(path);
  const demand = track.use.map((use, i) => (use === null ? null : use + track.waiting[i]));
  const lines = [
    {
      label: isRoot ? "capacity" : "limit",
      colour: "var(--limit)",
      kind: "line",
      values: track.limit,
    },
    !isRoot && {
      label: "fair share",
      colour: "var(--text)",
      kind: "dotted",
      values: track.fair_share,
    },
    { label: "guarantee", colour: "var(--text)", kind: "dashed", values: track.guarantee },
  ].filter((line) => line && line.values.some((value) => value > 0));
  const highest = peak(track.use, ...lines.map((line) => line.values));
  return {
    series: [
      {
        label: "waiting",
        colour: "var(--backlog)",
        kind: "wash",
        values: track.waiting,
        drawn: demand,
      },
      { label: "use", colour, kind: "area", values: track.use },
      ...lines,
    ],
    // A long backlog would flatten everything else, so it may run off the top.
    highest: Math.min(peak(demand, [highest]), highest * 1.5 || Infinity),
  };
}

function Chart({ title, resource, history, path, tools, missing, draw }) {
  const drawing = useMemo(() => {
    const tracks = new Map(history?.queues.map((track) => [track.queue, track]));
    return tracks.has(path) && history.times.length > 0 ? draw(tracks) : undefined;
  }, [history, path]);
  return card(
    { title, note: resourceLabel(resource), tools, class: "chart-card" },
    drawing
      ? h(TimeChart, { label: title, resource: history.resource, times: history.times, ...drawing })
      : missing && empty(...missing),
  );
}

/** `missing` is what to say of a queue that `history` lacks, unless that is on its way. */
export function UsageCharts({ tree, path, resource, history, tools, missing }) {
  const scope = scopeOf(tree, path);
  return [
    h(Chart, {
      title: scope === ROOT ? "Use by queue" : `Use within ${scope}`,
      path: scope,
      resource,
      history,
      missing,
      tools,
      draw: (tracks) => stack(tree, scope, tracks),
    }),
    h(Chart, {
      title: fullName(path),
      path,
      resource,
      history,
      missing,
      draw: (tracks) => entitlements(tree, path, tracks.get(path)),
    }),
  ];
}
