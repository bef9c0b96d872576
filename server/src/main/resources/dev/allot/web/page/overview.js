// The overview, over the server's history.
import { h } from "preact";
import { count } from "common/format.js";
import { Overview, choiceOf } from "common/overview.js";
import { href, withQuery } from "common/route.js";
import { ROOT } from "common/tree.js";
import { chartedQueues } from "common/usage-charts.js";
import { segments, tags } from "common/view.js";
import { useLive } from "page/live.js";

const { a, code, div, p } = tags;

const SPANS = ["10m", "1h", "6h", "24h"];

function firstSteps({ capacity, root }) {
  if (Object.keys(capacity).length === 0) {
    return p(
      { class: "card hint" },
      "No node has joined yet. Start one with ",
      code("allot agent --server URL"),
      ".",
    );
  }
  const idle = root.running_jobs + root.pending_jobs === 0;
  return (
    idle &&
    p({ class: "card hint" }, "Nothing is running. Try ", code("allot run -- echo hello"), ".")
  );
}

function linksOf(queue) {
  const filter = { queue: queue.path === ROOT ? "" : queue.path };
  return div(
    { class: "links" },
    a(
      { href: href("/jobs", { ...filter, state: "pending,running" }) },
      count(queue.running_jobs + queue.pending_jobs, "job"),
    ),
    a({ href: href("/nodes", filter) }, "Nodes"),
    a({ href: href("/preemptions", filter) }, "Preemptions"),
  );
}

export function OverviewView({ tree, route }) {
  const { resource, path } = choiceOf(tree, route.params);
  const span = SPANS.includes(route.params.span) ? route.params.span : SPANS[0];
  const queues = chartedQueues(tree, path).join();
  const history = useLive(withQuery("/queues/history", { resource, queues, span })).data;
  const tools = segments(
    "Time span",
    SPANS.map((each) => [each, each]),
    span,
    (each) => route.set({ span: each }),
  );
  return [
    h(Overview, { tree, route, charts: { history, tools }, links: linksOf(tree.byPath.get(path)) }),
    firstSteps(tree),
  ];
}
