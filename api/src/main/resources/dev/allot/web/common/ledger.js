// What can be said of one entry of the ledger. One without a claimant is an eviction by a node, a
// drain or an operator, and has a `cause`.
import { of, words } from "common/format.js";
import { badge } from "common/view.js";

export const REASONS = ["guarantee", "fair_share", "priority", "tier", "qos", "drain", "operator"];

export const reasonLabel = (reason) => (reason === "qos" ? "QoS" : words(reason));

const FRUITLESS = {
  claimant_cancelled: "was cancelled",
  started_elsewhere: "started elsewhere",
  node_lost: "lost its node",
  victim_stuck: "victim would not exit",
  no_longer_fits: "no longer fits",
};

const UNCLAIMED = { drain: "drained", operator: "preempted" };

export const isFruitless = ({ result }) => result !== undefined && result !== "started";

export function resultBadge(entry) {
  if (!entry.claimant) return badge("warn", UNCLAIMED[entry.victims[0]?.reason] ?? "evicted");
  if (isFruitless(entry))
    return badge("bad", `fruitless: ${FRUITLESS[entry.result] ?? entry.result}`);
  return entry.result ? badge("good", "started") : badge("idle", "room held");
}

/**
 * A job takes room with one plan for each task. Plans that it made in one instant are shown as one
 * entry, under the id and the standings of the first, unless they failed in different ways. So
 * are the tasks that one drain took at once.
 */
export function merged(entries) {
  const groups = Map.groupBy(entries, (entry) =>
    entry.claimant
      ? JSON.stringify([entry.at, entry.claimant.job, isFruitless(entry) && entry.result])
      : JSON.stringify([entry.at, entry.cause]),
  );
  return [...groups.values()].map((plans) => {
    const settled = plans.every((entry) => entry.result);
    return {
      ...plans.at(-1),
      victims: plans.toReversed().flatMap((entry) => entry.victims),
      result: settled ? plans[0].result : undefined,
      settled_at: settled ? Math.max(...plans.map((entry) => entry.settled_at)) : undefined,
    };
  });
}

export const reasonsOf = ({ victims }) =>
  [...new Set(victims.map((victim) => reasonLabel(victim.reason)))].join(", ");

export function lostBy(victims) {
  const sum = new Map();
  for (const { lost } of victims) {
    Object.entries(lost).forEach(([name, seconds]) =>
      sum.set(name, (sum.get(name) ?? 0) + seconds),
    );
  }
  return Object.fromEntries(sum);
}

/** How long a victim had worked since its start or last checkpoint. */
export function lostSeconds({ lost, resources }) {
  const [resource] = Object.keys(resources);
  return resource ? of(lost, resource) / resources[resource] : 0;
}
