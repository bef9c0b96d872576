// Why a task has not started.
import { h } from "preact";
import { Time, tags } from "common/view.js";

const { dd, dl, dt, li, ul } = tags;

const topic = (title, texts) =>
  texts.length > 0 && [dt(title), dd(ul(texts.map((text) => li(text))))];

export const whyWaiting = ({ blockers, preemption, remedies, expected_start: start }) =>
  dl(
    { class: "why" },
    topic(
      "Blocked by",
      blockers.map((fact) => fact.message),
    ),
    topic(
      "Preemption",
      preemption.map((fact) => fact.message),
    ),
    topic("What would help", remedies),
    start !== undefined && [dt("Expected start"), dd(h(Time, { at: start }))],
  );
