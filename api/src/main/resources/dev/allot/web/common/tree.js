// The queue tree, and each queue's colour.
import { of } from "common/format.js";

export const ROOT = "root";
export const OTHER_COLOUR = "var(--series-other)";

/** Okabe and Ito's colours, which stay apart under every common kind of colour blindness. */
const HUES = [1, 2, 3, 4, 5, 6, 7].map((n) => `var(--series-${n})`);
const SHADES = [
  [100, "white"],
  [50, "white"],
  [62, "black"],
  [22, "white"],
  [35, "black"],
];

export const parentOf = (path) =>
  path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ROOT;

export const lastName = (path) => (path === ROOT ? "All queues" : path.split("/").at(-1));

export const fullName = (path) => (path === ROOT ? "All queues" : path);

/** The child of `scope` that a queue is or lies below, if any. */
export function branchOf(path, scope) {
  const prefix = scope === ROOT ? "" : `${scope}/`;
  return path.startsWith(prefix) ? prefix + path.slice(prefix.length).split("/")[0] : undefined;
}

/** Who has a colour is settled once for each set of siblings, so that colours do not wander. */
const settled = new Map();

export class Tree {
  #children = new Map();
  #colours = new Map();
  #importance;

  /** Where there are more siblings than colours, those of most `importance` get one. */
  constructor({ capacity, queues }, importance = (queue) => queue.dominant_share) {
    this.capacity = capacity;
    this.root = queues[0];
    this.byPath = new Map(queues.map((queue) => [queue.path, queue]));
    this.#importance = importance;
    queues.forEach((queue) => this.#children.set(queue.path, []));
    queues.slice(1).forEach((queue) => this.#children.get(parentOf(queue.path)).push(queue));
  }

  children(path) {
    return this.#children.get(path) ?? [];
  }

  /** A queue has the hue of its top-level queue. */
  colour(path) {
    return this.colours(ROOT).get(branchOf(path, ROOT)) ?? OTHER_COLOUR;
  }

  /** Colours by path for a queue's children: hues at the top, and shades of that hue below. */
  colours(scope) {
    if (!this.#colours.has(scope)) {
      const hue = scope === ROOT ? OTHER_COLOUR : this.colour(scope);
      const palette =
        hue === OTHER_COLOUR
          ? HUES
          : SHADES.map(([part, mix]) => `color-mix(in srgb, ${hue} ${part}%, ${mix})`);
      const paths = this.#chosen(scope, palette.length);
      this.#colours.set(scope, new Map(paths.map((path, i) => [path, palette[i]])));
    }
    return this.#colours.get(scope);
  }

  #guaranteed({ guarantee }) {
    const parts = Object.entries(this.capacity).map(([name, all]) => of(guarantee, name) / all);
    return Math.max(0, ...parts);
  }

  #chosen(scope, most) {
    const children = this.children(scope);
    const key = `${most} ${children.map((queue) => queue.path)}`;
    if (settled.get(scope)?.key === key) return settled.get(scope).paths;
    const top = children
      .toSorted((a, b) => this.#importance(b) - this.#importance(a))
      .slice(0, most);
    // Ordered by what is configured, not by use, so that a reload gives the same colours.
    const paths = children
      .filter((queue) => top.includes(queue))
      .sort((a, b) => this.#guaranteed(b) - this.#guaranteed(a))
      .map((queue) => queue.path);
    if (top.some((queue) => this.#importance(queue) > 0)) settled.set(scope, { key, paths });
    return paths;
  }
}
