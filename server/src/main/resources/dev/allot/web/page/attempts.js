// Every start of a job's tasks, a page at a time.
import { h } from "preact";
import { useState } from "preact/hooks";
import { amount, of, words } from "common/format.js";
import { href, withQuery } from "common/route.js";
import { card, classes, dataTable, empty, segments, tags } from "common/view.js";
import { Pager } from "page/filters.js";
import { elapsed, stateBadge } from "page/job-state.js";
import { useLive, useTicking } from "page/live.js";

const { a, button, span, td, tr } = tags;

const PAGE = 12;
const OUTCOMES = [
  ["", "All"],
  ["failed,lost", "Failed"],
  ["preempted", "Preempted"],
];

const COLUMNS = ["Task", "#Attempt", "State", "Node", "#Time", "#Mean CPU", "#Peak memory"];

function remarkOn({ outcome, stop_cause: cause, exit_code: code, detail }) {
  if (outcome === "failed") return detail ?? (cause ? words(cause) : `exit code ${code}`);
  return outcome ? detail : cause && words(cause);
}

// What an attempt was measured to use, against what its job asked for.
function use(resource, measured, asked) {
  if (!measured) return td({ class: "number muted" }, "–");
  const against = of(asked, resource) > 0 && span({ class: "muted" }, ` of ${amount(resource, asked[resource])}`);
  return td({ class: "number" }, amount(resource, of(measured, resource)), against);
}

export function Attempts({ job, task, chooseTask }) {
  const [{ outcome, cursor }, setPage] = useState({ outcome: "" });
  const { data } = useLive(withQuery(`/jobs/${job.id}/attempts`, { outcome, cursor, limit: PAGE }));
  useTicking();
  const row = (attempt) =>
    tr(
      {
        key: `${attempt.task} ${attempt.attempt}`,
        class: classes(attempt.task === task && "chosen"),
      },
      td(
        button(
          {
            class: "plain link",
            title: "Show its output",
            onClick: () => chooseTask(attempt.task),
          },
          `Task ${attempt.task}`,
        ),
      ),
      td({ class: "number" }, attempt.attempt),
      td(
        stateBadge(attempt.outcome ?? (attempt.stop_cause ? "stopping" : "running")),
        span({ class: "muted remark" }, remarkOn(attempt)),
      ),
      td(a({ href: href("/nodes", { node: attempt.node }) }, attempt.node)),
      td({ class: "number" }, elapsed(attempt.started_at, attempt.ended_at)),
      use("cpu", attempt.measured?.mean, job.resources),
      use("memory", attempt.measured?.peak, job.resources),
    );
  return card(
    {
      title: "Tasks",
      class: "attempts",
      tools: segments("Outcome", OUTCOMES, outcome, (each) => setPage({ outcome: each })),
    },
    data &&
      (data.attempts.length > 0
        ? dataTable(COLUMNS, data.attempts.map(row))
        : empty(outcome ? "No attempt ended that way" : "No task has started")),
    h(Pager, {
      cursor,
      next: data?.next,
      labels: ["Previous", "Next"],
      go: (to) => setPage({ outcome, cursor: to }),
    }),
  );
}
