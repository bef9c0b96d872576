// Who has what: the summary, the queue tree and the charts, for one resource and one queue.
import { h } from "preact";
import { resourcesIn } from "common/format.js";
import { QueueTable } from "common/queue-table.js";
import { Summary } from "common/summary.js";
import { ROOT } from "common/tree.js";
import { UsageCharts } from "common/usage-charts.js";
import { classes, tags } from "common/view.js";

const { div } = tags;

/** A tree this short sits above the charts; beside them it would be mostly blank. */
const FEW_QUEUES = 7;

/** The resource and queue that the address names, or defaults where the cluster has no such thing. */
export function choiceOf(tree, params) {
  const resources = resourcesIn(tree.capacity);
  return {
    resource: resources.includes(params.resource) ? params.resource : (resources[0] ?? "cpu"),
    path: tree.byPath.has(params.queue) ? params.queue : ROOT,
  };
}

/** `charts` has the properties of UsageCharts that differ between a page and a report. */
export function Overview({ tree, route, charts, links }) {
  const { resource, path } = choiceOf(tree, route.params);
  const select = (queue) => route.set({ queue: queue === ROOT ? "" : queue });
  return [
    h(Summary, { tree, resource, choose: (name) => route.set({ resource: name }) }),
    div(
      { class: classes("overview", tree.byPath.size <= FEW_QUEUES && "few") },
      h(QueueTable, { tree, resource, selected: path, select, links }),
      div({ class: "charts" }, h(UsageCharts, { tree, path, resource, ...charts })),
    ),
  ];
}
