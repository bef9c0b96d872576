// What can be said of one entry of the ledger.
import { of } from "common/format.js";
import { badge } from "common/view.js";

export const REASONS = ["guarantee", "fair_share", "priority", "tier"];

const FRUITLESS = {
  claimant_cancelled: "was cancelled",
  started_elsewhere: "started elsewhere",
  node_lost: "lost its node",
  victim_stuck: "victim would not exit",
  no_longer_fits: "no longer fits",
};

export const isFruitless = ({ result }) => result !== undefined && result !== "started";

export function resultBadge(entry) {
  if (isFruitless(entry)) return badge("bad", `fruitless: ${FRUITLESS[entry.result] ?? entry.result}`);
  return entry.result ? badge("good", "started") : badge("idle", "room held");
}

export function lostBy(victims) {
  const sum = new Map();
  for (const { lost } of victims) {
    Object.entries(lost).forEach(([name, seconds]) => sum.set(name, (sum.get(name) ?? 0) + seconds));
  }
  return Object.fromEntries(sum);
}

/** How long a victim had worked since its start or last checkpoint. */
export function lostSeconds({ lost, resources }) {
  const [resource] = Object.keys(resources);
  return resource ? of(lost, resource) / resources[resource] : 0;
}
