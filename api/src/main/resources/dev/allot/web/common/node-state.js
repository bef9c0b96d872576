// What can be said of a node's state.
import { number } from "common/format.js";
import { badge } from "common/view.js";

const TONES = {
  ready: "good",
  cordoned: "warn",
  draining: "warn",
  drained: "warn",
  unreachable: "bad",
  lost: "bad",
};

export const stateBadge = ({ state }) => badge(TONES[state], state);

/** How many nodes are in each state but ready, such as `2 draining`. */
export function troubles(nodes) {
  const byState = Map.groupBy(nodes, (node) => node.state);
  return Object.keys(TONES)
    .filter((state) => state !== "ready" && byState.has(state))
    .map((state) => `${number(byState.get(state).length)} ${state}`);
}

const dedication = ({ dedicated_to: queues }) =>
  queues.length > 0 ? `dedicated to ${queues.join(", ")}` : "";

/** All that a tile says beyond use; empty for most nodes. */
export const remarks = (node) =>
  [node.state !== "ready" && [node.state, node.reason].filter(Boolean).join(": "), dedication(node)]
    .filter(Boolean)
    .join("; ");
