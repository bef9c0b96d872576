// The list of jobs. The server searches and pages it, so its length does not matter here.
import { h } from "preact";
import { amounts, number } from "common/format.js";
import { useSteadyRows } from "common/hooks.js";
import { withQuery } from "common/route.js";
import {
  JobName,
  Time,
  card,
  dataTable,
  empty,
  none,
  segments,
  swatch,
  tags,
} from "common/view.js";
import { Pager, SearchField, queueFilter } from "page/filters.js";
import { elapsed, health, jobBadge, progress, taskTotal } from "page/job-state.js";
import { useLive, useTicking } from "page/live.js";

const { code, div, p, td, tr } = tags;

const PAGE = 50;
const COLUMNS = [
  "#ID",
  "Name",
  "State",
  "Queue",
  "User",
  "Tasks",
  "Each task",
  "Submitted",
  "#Run time",
];
const STATES = [
  ["", "All"],
  ["pending,running", "Active"],
  ["pending", "Pending"],
  ["running", "Running"],
  ["succeeded", "Succeeded"],
  ["failed", "Failed"],
  ["cancelled", "Cancelled"],
];

function JobTable({ tree, jobs }) {
  const { ref, rows, held } = useSteadyRows(jobs, (job) => job.id);
  useTicking();
  const row = (job) =>
    tr(
      { key: job.id },
      td({ class: "number muted" }, job.id),
      td(div({ class: "party" }, h(JobName, { job: job.id, name: job.name }))),
      td(jobBadge(job)),
      td(div({ class: "party" }, swatch(tree.colour(job.queue)), job.queue)),
      td(job.user),
      td(
        div(
          { class: "party" },
          progress(job),
          job.kind === "service" ? health(job) : number(taskTotal(job)),
          job.gang && " as a gang",
        ),
      ),
      td({ class: "muted" }, amounts(job.resources)),
      td(h(Time, { at: job.submitted_at })),
      td(
        { class: "number" },
        job.started_at === undefined ? none() : elapsed(job.started_at, job.ended_at),
      ),
    );
  return [
    dataTable(COLUMNS, rows.map(row), { ref }),
    held &&
      p({ class: "held-notice" }, "The list has changed. It will catch up when you leave it."),
  ];
}

export function JobsView({ tree, route }) {
  const { search = "", state = "", queue = "", cursor } = route.params;
  const { data, problem, from } = useLive(
    withQuery("/jobs", { search: search.trim(), state, queue, cursor, limit: PAGE }),
  );
  const narrow = (changes) => route.set({ ...changes, cursor: "" });
  const nothing =
    search || state || queue || cursor
      ? empty("No job matches", "The search looks at ids, names and commands.")
      : empty("No job has been submitted", "Try ", code("allot run -- echo hello"), ".");
  return card(
    {
      title: "Jobs",
      class: "jobs",
      tools: [
        h(SearchField, {
          label: "Search by id, name or command",
          value: search,
          change: (text) => narrow({ search: text }),
        }),
        segments("State", STATES, state, (each) => narrow({ state: each })),
        queueFilter(tree, queue, (each) => narrow({ queue: each })),
      ],
    },
    problem
      ? empty(problem)
      : data &&
          (data.jobs.length > 0 ? h(JobTable, { key: from, tree, jobs: data.jobs }) : nothing),
    h(Pager, { cursor, next: data?.next, go: (to) => route.set({ cursor: to }) }),
  );
}
