// One task's output, followed as it is written.
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { number } from "common/format.js";
import { withQuery } from "common/route.js";
import { card, tags } from "common/view.js";
import { Problem, call, lines } from "page/api.js";
import { highestTask } from "page/job-state.js";
import { pause, useWhileVisible } from "page/live.js";
import { LogLines, MOST_LINES, textOf } from "page/log-lines.js";

const { button, div, footer, input, label, span } = tags;

const REDRAW_MILLIS = 100;
const RETRY_MILLIS = 1500;

/** Reads on from wherever `log` stopped, across broken connections, until the task is over. */
async function follow(log, job, task, signal, changed) {
  while (!log.over && !signal.aborted) {
    try {
      const path = withQuery(`/jobs/${job}/logs/watch`, { task, resume: log.resume });
      for await (const output of lines(await call(path, { signal }))) {
        if (signal.aborted) return;
        log.text.add(output);
        Object.assign(log, { resume: output.resume, over: output.last });
        changed();
      }
    } catch (error) {
      if (error instanceof Problem) Object.assign(log, { problem: error.message, over: true });
      changed();
    }
    await pause(RETRY_MILLIS, signal);
  }
}

async function download(job, task) {
  const blob = await (await call(withQuery(`/jobs/${job}/logs`, { task }))).blob();
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: `job-${job}-task-${task}.log`,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}

function Output({ job, task }) {
  const [log] = useState(() => ({ text: new LogLines() }));
  const [, redraw] = useState();
  const view = useRef();
  const timer = useRef();
  const drawn = useRef([]);
  const changed = () => {
    timer.current ??= setTimeout(() => {
      timer.current = undefined;
      redraw({});
    }, REDRAW_MILLIS);
  };
  useWhileVisible((signal) => follow(log, job, task, signal, changed), []);

  // Measured before drawing. A reader who has scrolled up or selected text is left in peace.
  const box = view.current;
  const selection = getSelection();
  const reading =
    box &&
    (box.scrollHeight - box.scrollTop - box.clientHeight > 4 ||
      (!selection.isCollapsed && box.contains(selection.anchorNode)));
  if (!reading) {
    drawn.current = log.text.lines.map((line) =>
      div({ key: line.id, class: line.source }, textOf(line)),
    );
  }
  const toEnd = () => (view.current.scrollTop = view.current.scrollHeight);
  useLayoutEffect(() => {
    if (!reading) toEnd();
  });
  const resume = () => {
    selection.removeAllRanges();
    toEnd();
    changed();
  };
  const save = () =>
    download(job, task).catch((error) => {
      log.problem = error.message;
      changed();
    });

  const state = reading ? "Paused while you read" : log.over ? "The task is over" : "Following";
  return [
    div(
      {
        ref: view,
        class: "log",
        tabindex: 0,
        role: "log",
        "aria-live": "off",
        "aria-label": `Output of task ${task}`,
        onScroll: changed,
      },
      drawn.current.length > 0
        ? drawn.current
        : div({ class: "faint" }, log.over ? "It wrote nothing." : "No output yet."),
    ),
    footer(
      span(
        { class: "note" },
        log.problem ?? state,
        log.text.dropped > 0 && ` · the last ${number(MOST_LINES)} lines`,
      ),
      div(
        { class: "tools" },
        button({ onClick: resume }, "Go to the end"),
        button({ onClick: save }, "Download"),
      ),
    ),
  ];
}

export function Log({ job, task, chooseTask }) {
  // Set only when the task changes, or a live update would undo what is being typed.
  const field = useRef();
  useLayoutEffect(() => {
    if (field.current) field.current.value = task;
  }, [task]);
  const tools =
    highestTask(job) > 0 &&
    label(
      "Task",
      input({
        type: "number",
        min: 0,
        max: highestTask(job),
        ref: field,
        onChange: (event) => chooseTask(event.target.value),
      }),
    );
  return card(
    { title: "Output", class: "output", tools },
    h(Output, { key: task, job: job.id, task }),
  );
}
