// One queue's use of a resource, drawn against its guarantee, fair share and limit.
import { amount, entry, of } from "common/format.js";
import { percent, tags } from "common/view.js";

const { div, li, span, ul } = tags;

export const standingOf = (queue, resource) => ({
  use: of(queue.running.resources, resource),
  waiting: of(queue.waiting.resources, resource) + of(queue.held.resources, resource),
  guarantee: of(queue.guarantee, resource),
  fairShare: of(queue.fair_share, resource),
  limit: entry(queue.limit, resource),
});

/** `scale` is the amount at the right-hand end. */
export function bullet({ use, waiting = 0, guarantee, fairShare, limit }, resource, scale, colour) {
  const bar = (kind, from, to) =>
    to > from &&
    from < scale &&
    span({
      class: kind,
      style: { left: percent(from, scale), width: percent(Math.min(to, scale) - from, scale) },
    });
  const mark = (kind, at) =>
    at <= scale && span({ class: kind, style: { left: percent(at, scale) } });
  const borrowed = Math.max(0, use - guarantee);
  return div(
    {
      class: "bullet",
      style: { "--colour": colour },
      role: "img",
      "aria-label": `${amount(resource, use - borrowed)} within the guarantee, ${amount(resource, borrowed)} borrowed`,
    },
    bar("guarantee", 0, guarantee),
    bar("owned", 0, use - borrowed),
    bar("borrowed", guarantee, use),
    bar("waiting", use, use + waiting),
    fairShare > 0 && mark("fair", fairShare),
    limit !== undefined && mark("limit", limit),
  );
}

const KEY = [
  ["owned", "use"],
  ["borrowed", "borrowed"],
  ["waiting", "waiting"],
  ["guarantee", "guarantee"],
  ["fair", "fair share"],
  ["limit", "limit"],
];

export const bulletKey = (...without) =>
  ul(
    { class: "legend key", "aria-hidden": true },
    KEY.filter(([kind]) => !without.includes(kind)).map(([kind, label]) =>
      li(span({ class: "bullet" }, span({ class: kind })), label),
    ),
  );
