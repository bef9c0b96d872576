// One job: what it is, why it stands where it does, its tasks and their output.
import { h } from "preact";
import { useState } from "preact/hooks";
import { amounts, duration, number } from "common/format.js";
import { LedgerTable } from "common/ledger-table.js";
import { merged, reasonsOf } from "common/ledger.js";
import { href } from "common/route.js";
import { JobName, Time, card, empty, swatch, tags } from "common/view.js";
import { whyWaiting } from "common/waiting.js";
import { Attempts } from "page/attempts.js";
import { CancelButton } from "page/cancel.js";
import { elapsed, health, highestTask, jobBadge, taskCounts } from "page/job-state.js";
import { useLive, useTicking } from "page/live.js";
import { Log } from "page/log.js";

const { a, code, dd, div, dl, dt, h1, p, span } = tags;

/** An argument as a shell would need it, so that where each one ends can be seen. */
const quoted = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The server leaves out the command for those who may neither read the logs nor cancel. */
const isOpen = (job) => job.command.length > 0;

const privateOutput = (job) =>
  card(
    { title: "Output", class: "output" },
    empty(`Only ${job.user} and the queue's administrators can read it`),
  );

const dependency = ({ job, on }, index) => [
  index > 0 && ", ",
  a({ href: href(`/jobs/${job}`) }, job),
  ` (${on})`,
];

function Facts({ tree, job }) {
  useTicking();
  const fact = (name, ...value) => div(dt(name), dd(...value));
  return dl(
    { class: "card facts" },
    fact(
      "Queue",
      swatch(tree.colour(job.queue)),
      " ",
      a({ href: href("/", { queue: job.queue }) }, job.queue),
    ),
    fact("User", job.user),
    fact(job.gang ? `Gang of ${number(job.count)}` : "Tasks", taskCounts(job)),
    job.kind === "service" && fact("Service", health(job)),
    job.hold && fact("On hold", "No waiting task starts"),
    job.max_running !== undefined && fact("Max running", number(job.max_running)),
    job.after.length > 0 && fact("After", job.after.map(dependency)),
    fact("Each task", amounts(job.resources)),
    fact("Rank", `${job.tier}, priority ${job.priority}`),
    fact("Submitted", h(Time, { at: job.submitted_at })),
    fact("Waited", elapsed(job.submitted_at, job.started_at ?? job.ended_at)),
    job.started_at !== undefined && fact("Run time", elapsed(job.started_at, job.ended_at)),
    job.time_limit !== undefined && fact("Time limit", duration(job.time_limit)),
    job.exit_code !== undefined && fact("Exit code", job.exit_code),
    isOpen(job) &&
      div({ class: "command" }, dt("Command"), dd(code(job.command.map(quoted).join(" ")))),
  );
}

const lastPreemption = (entry) =>
  p(
    { class: "body" },
    "It was last preempted at ",
    h(Time, { at: entry.at }),
    entry.claimant
      ? [" for ", h(JobName, entry.claimant), ` of ${entry.claimant.queue} (${reasonsOf(entry)}).`]
      : `: ${entry.cause}`,
  );

function Preempted({ tree, id, entries }) {
  const [selected, select] = useState(entries[0].plan);
  return card(
    {
      title: "Latest preemptions",
      tools: a({ href: href("/preemptions", { job: id }) }, "All on the timeline"),
    },
    h(LedgerTable, { entries, tree, selected, select }),
  );
}

export function JobView({ tree, route, id }) {
  const { data, problem, refresh } = useLive(`/jobs/${id}/why`);
  if (problem)
    return card({ title: `Job ${id}` }, empty(problem, a({ href: href("/jobs") }, "All jobs")));
  if (!data) return null;
  const { job, summary, waiting } = data;
  const preemptions = merged(data.preemptions);
  const task = Math.max(0, Math.min(Number.parseInt(route.params.task) || 0, highestTask(job)));
  const chooseTask = (each) => route.set({ task: each });
  return [
    div(
      { class: "job-title" },
      span({ class: "muted" }, a({ href: href("/jobs") }, "Jobs"), ` / ${job.id}`),
      h1(job.name),
      jobBadge(job),
      isOpen(job) && div({ class: "tools" }, h(CancelButton, { job, done: refresh })),
    ),
    h(Facts, { tree, job }),
    card(
      { title: "Why", class: "explanation", note: summary },
      waiting && div({ class: "body" }, whyWaiting(waiting)),
      preemptions.length > 0 && lastPreemption(preemptions[0]),
    ),
    div(
      { class: "job-work" },
      h(Attempts, { job, task, chooseTask }),
      isOpen(job) ? h(Log, { job, task, chooseTask }) : privateOutput(job),
    ),
    preemptions.length > 0 && h(Preempted, { tree, id, entries: preemptions }),
  ];
}
