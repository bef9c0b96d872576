// Preemptions in time, with a lane for each queue. A line runs from each victim to its claimant.
import { useContext } from "preact/hooks";
import { allWork, count, timeTicks } from "common/format.js";
import { useSize } from "common/hooks.js";
import { isFruitless, lostBy, lostSeconds } from "common/ledger.js";
import { OTHER_COLOUR } from "common/tree.js";
import { Setting, classes, tags } from "common/view.js";

const { circle, div, g, li, line, path, rect, svg, text, title, ul } = tags;

const MOST_LANES = 12;
const LANE = 34;
const AXIS = 24;
const MARGIN = 20;
const OTHERS = "other queues";

/** The queues that are named most often get a lane each. */
function lanesOf(entries) {
  const mentions = new Map();
  for (const { claimant, victims } of entries) {
    [claimant, ...victims]
      .filter(Boolean)
      .forEach(({ queue }) => mentions.set(queue, (mentions.get(queue) ?? 0) + 1));
  }
  const ranked = [...mentions.keys()].sort((a, b) => mentions.get(b) - mentions.get(a));
  return ranked.length > MOST_LANES
    ? [...ranked.slice(0, MOST_LANES - 1).sort(), OTHERS]
    : ranked.sort();
}

const endOf = (entry) => entry.settled_at ?? entry.at;

function spanOf(entries) {
  const first = Math.min(...entries.map((entry) => entry.at));
  const last = Math.max(...entries.map(endOf));
  const length = Math.max(last - first, 10);
  const oldestWork = entries
    .flatMap((entry) =>
      entry.victims.map((victim) => (victim.ended_at ?? entry.at) - lostSeconds(victim)),
    )
    .reduce((a, b) => Math.min(a, b), first);
  // Work lost long ago would squeeze several preemptions together, so its bar may run off the left.
  const earliest = entries.length > 1 ? first - length / 3 : oldestWork;
  return [Math.max(oldestWork, earliest), Math.max(last, first + 1)];
}

function describe({ claimant, cause: stated, victims }) {
  const cause = claimant ? `${claimant.name} took ${count(victims.length, "task")}` : stated;
  return `${cause}\nLost: ${allWork(lostBy(victims)) || "nothing"}`;
}

function claimMark(entry, x, y) {
  const shape = isFruitless(entry) ? "M-4-4 4 4M4-4-4 4" : "M0-6 6 0 0 6-6 0Z";
  const kind = isFruitless(entry) ? "fruitless" : entry.result ? "started" : "held";
  return path({ class: `claim ${kind}`, d: shape, transform: `translate(${x} ${y})` });
}

function link(from, to) {
  const middle = (from.y + to.y) / 2;
  return path({
    class: "link",
    d: `M${from.x} ${from.y}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}`,
  });
}

const keyItem = (label, ...shapes) =>
  li(svg({ width: 22, height: 14, viewBox: "-11 -7 22 14" }, ...shapes), label);

const key = () =>
  ul(
    { class: "legend", "aria-hidden": true },
    keyItem("work lost", rect({ class: "lost", x: -11, y: -3, width: 22, height: 6 })),
    keyItem("victims", circle({ class: "victim", r: 4.5 })),
    keyItem("claimant started", claimMark({ result: "started" }, 0, 0)),
    keyItem("room held", claimMark({}, 0, 0)),
    keyItem("fruitless", claimMark({ result: "" }, 0, 0)),
  );

/** The list below it has the same entries for the keyboard and for screen readers. */
export function Timeline({ entries, tree, selected, select }) {
  const { clock } = useContext(Setting);
  const [ref, { width }] = useSize();
  const lanes = lanesOf(entries);
  const [from, to] = spanOf(entries);
  const letters = Math.min(Math.max(...lanes.map((lane) => lane.length)), width < 600 ? 12 : 28);
  const left = letters * 7 + 24;
  const x = (at) => left + (Math.max(0, at - from) / (to - from)) * (width - left - MARGIN);
  const laneOf = (queue) => (lanes.includes(queue) ? queue : OTHERS);
  // Within a lane, victims sit below claimants, so that one queue can be both.
  const y = (queue, shift = 0) => (lanes.indexOf(laneOf(queue)) + 0.5) * LANE + shift;
  const colour = (lane) => (lane === OTHERS ? OTHER_COLOUR : tree.colour(lane));
  const height = lanes.length * LANE;

  const draw = (entry) => {
    const claim = entry.claimant && { x: x(endOf(entry)), y: y(entry.claimant.queue, -7) };
    const losses = [...Map.groupBy(entry.victims, (victim) => laneOf(victim.queue))].map(
      ([lane, victims]) => {
        const longest = victims.reduce((a, b) => (lostSeconds(b) > lostSeconds(a) ? b : a));
        const start = x((longest.ended_at ?? entry.at) - lostSeconds(longest));
        const at = { x: x(entry.at), y: y(lane, 7) };
        return g(
          { style: { "--colour": colour(lane) } },
          start < at.x &&
            rect({ class: "lost", x: start, y: at.y - 3, width: at.x - start, height: 6 }),
          claim && link(at, claim),
          circle({
            class: "victim",
            cx: at.x,
            cy: at.y,
            r: Math.min(7, 3.5 + Math.sqrt(victims.length)),
          }),
        );
      },
    );
    return g(
      {
        key: entry.plan,
        class: classes("plan", entry.plan === selected && "selected"),
        style: claim && { "--colour": colour(laneOf(entry.claimant.queue)) },
        onClick: () => select(entry.plan),
      },
      title(describe(entry)),
      losses,
      claim && claimMark(entry, claim.x, claim.y),
    );
  };

  return div(
    {
      class: classes(
        "timeline",
        entries.some((entry) => entry.plan === selected) && "has-selection",
      ),
    },
    div(
      { ref },
      width > 0 &&
        svg(
          {
            width,
            height: height + AXIS,
            role: "img",
            "aria-label": "Timeline of the preemptions listed below",
          },
          timeTicks(clock, from, to, width - left).map((tick) =>
            g(
              line({ class: "rule", x1: x(tick.at), x2: x(tick.at), y1: 0, y2: height }),
              text(
                { class: "tick", x: Math.min(x(tick.at), width - 28), y: height + 16 },
                tick.label,
              ),
            ),
          ),
          lanes.map((lane, i) =>
            g(
              line({ class: "rule", x1: 0, x2: width, y1: (i + 1) * LANE, y2: (i + 1) * LANE }),
              rect({ y: y(lane) - 5, width: 10, height: 10, rx: 2, style: { fill: colour(lane) } }),
              text(
                { x: 17, y: y(lane) + 4 },
                title(lane),
                lane.length > letters ? `…${lane.slice(1 - letters)}` : lane,
              ),
            ),
          ),
          g(entries.toReversed().map(draw)),
        ),
    ),
    key(),
  );
}
