// How a job's state and progress are shown.
import { duration, number } from "common/format.js";
import { badge, percent, tags } from "common/view.js";

const { span } = tags;

const TONES = {
  pending: "idle",
  running: "busy",
  succeeded: "good",
  finished: "good",
  failed: "bad",
  lost: "bad",
  preempted: "warn",
  stopping: "warn",
  cancelling: "warn",
  cancelled: "off",
  "on hold": "warn",
};
const TASK_STATES = ["succeeded", "running", "failed", "preempted", "cancelled", "pending"];

export const stateBadge = (state) => badge(TONES[state], state);

const restingState = (job) => (job.hold && job.state === "pending" ? "on hold" : job.state);

export const jobBadge = (job) => stateBadge(job.cancelling ? "cancelling" : restingState(job));

export const health = (job) => `${number(job.healthy)} of ${number(job.count)} healthy`;

/** Fewer than its count, if only some tasks run. */
export const taskTotal = (job) => TASK_STATES.reduce((sum, state) => sum + job.tasks[state], 0);

export const elapsed = (from, to = Date.now() / 1000) =>
  duration(to - from < 1 ? to - from : Math.floor(to - from));

const presentStates = (job) => TASK_STATES.filter((state) => job.tasks[state] > 0);

export const taskCounts = (job) =>
  presentStates(job)
    .map((state) => `${number(job.tasks[state])} ${state}`)
    .join(", ");

export const progress = (job) =>
  span(
    { class: "meter progress", role: "img", title: taskCounts(job), "aria-label": taskCounts(job) },
    presentStates(job).map((state) =>
      span({ class: TONES[state], style: { width: percent(job.tasks[state], taskTotal(job)) } }),
    ),
  );

/** A service may once have been larger. */
export const highestTask = (job) => (job.kind === "service" ? 999_999 : job.count - 1);
