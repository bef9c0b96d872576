// The node map, live.
import { h } from "preact";
import { NodeMap } from "common/node-map.js";
import { empty, tags } from "common/view.js";
import { useLive } from "page/live.js";

export function NodesView({ tree, route }) {
  const { data, problem } = useLive("/nodes");
  const hint = ["Start one with ", tags.code("allot agent --server URL"), "."];
  return data ? h(NodeMap, { tree, nodes: data.nodes, route, hint }) : problem && empty(problem);
}
