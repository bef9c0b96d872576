// Volumes, the pools that they are made from, and the operations that make and destroy them.
import { h } from "preact";
import { amount, number } from "common/format.js";
import { href, withQuery } from "common/route.js";
import { JobName, Time, badge, card, dataTable, empty, none, swatch, tags } from "common/view.js";
import { Pager, queueFilter } from "page/filters.js";
import { useLive } from "page/live.js";

const { a, code, div, td, tr } = tags;

const PAGE = 25;
const JOBS_SHOWN = 5;
const TONES = {
  creating: "busy",
  ready: "good",
  destroying: "warn",
  pending: "busy",
  finished: "good",
  failed: "bad",
  dropped: "off",
};

const state = (of) => td(badge(TONES[of.state], of.state));
const size = (bytes) => td({ class: "number" }, amount("disk", bytes));
const remark = (text) => td({ class: "muted", style: { whiteSpace: "normal" } }, text);

function users(jobs) {
  const links = jobs.slice(0, JOBS_SHOWN).map((job) => h(JobName, { job, name: job }));
  const more = jobs.length > JOBS_SHOWN && `and ${number(jobs.length - JOBS_SHOWN)} more`;
  return jobs.length > 0 ? div({ class: "party" }, links, more) : none();
}

function Volumes({ tree, route }) {
  const { queue = "", cursor } = route.params;
  const { data, problem } = useLive(withQuery("/volumes", { queue, cursor, limit: PAGE }));
  const columns = ["Name", "State", "Queue", "#Size", "Kind", "Profile", "Node", "Jobs", "Note"];
  const row = (volume) =>
    tr(
      { key: volume.name },
      td(a({ href: href("/storage", { queue, cursor, volume: volume.name }) }, volume.name)),
      state(volume),
      td(div({ class: "party" }, swatch(tree.colour(volume.queue)), volume.queue)),
      size(volume.size),
      td(volume.block ? "block" : "filesystem"),
      td(volume.profile ?? none()),
      td(volume.node ?? none()),
      td(users(volume.jobs)),
      remark(volume.note),
    );
  const nothing = empty("No volumes", "Try ", code("allot volume create data --size 1Gi"), ".");
  return card(
    {
      title: "Volumes",
      tools: queueFilter(tree, queue, (each) => route.set({ queue: each, cursor: "" })),
    },
    problem
      ? empty(problem)
      : data && (data.volumes.length > 0 ? dataTable(columns, data.volumes.map(row)) : nothing),
    h(Pager, { cursor, next: data?.next, go: (to) => route.set({ cursor: to }) }),
  );
}

function Operations({ route }) {
  const { volume, older } = route.params;
  const { data, problem } = useLive(
    withQuery("/operations", { volume, cursor: older, limit: PAGE }),
  );
  const columns = ["Started", "Type", "State", "Volume", "Node", "Provider", "Message"];
  const row = (operation) =>
    tr(
      { key: operation.id },
      td(h(Time, { at: operation.started_at })),
      td(operation.type),
      state(operation),
      td(operation.volume),
      td(operation.node),
      td(operation.provider),
      remark(operation.message),
    );
  return card(
    {
      title: "Operations",
      note: volume && `of ${volume}`,
      tools: volume && tags.button({ onClick: () => route.set({ volume: "", older: "" }) }, "All"),
    },
    problem
      ? empty(problem)
      : data &&
          (data.operations.length > 0
            ? dataTable(columns, data.operations.map(row))
            : empty("No operations")),
    h(Pager, { cursor: older, next: data?.next, go: (to) => route.set({ older: to }) }),
  );
}

function Pools() {
  const { data, problem } = useLive("/pools");
  const pools = data?.pools.toSorted((one, other) => other.free - one.free) ?? [];
  const kinds = (pool) => [pool.filesystems && "filesystems", pool.blocks && "block devices"];
  const row = (pool) =>
    tr(
      td(pool.node),
      td(pool.provider),
      td(pool.profile),
      size(pool.free),
      td(kinds(pool).filter(Boolean).join(", ")),
    );
  return card(
    { title: "Pools", note: pools.length > PAGE && `the ${PAGE} with the most room` },
    problem
      ? empty(problem)
      : data &&
          (pools.length > 0
            ? dataTable(
                ["Node", "Provider", "Profile", "#Free", "Makes"],
                pools.slice(0, PAGE).map(row),
              )
            : empty("No connected node offers storage")),
  );
}

export const StorageView = (props) => [h(Volumes, props), h(Pools), h(Operations, props)];
