// Cancelling a job, after asking.
import { useRef, useState } from "preact/hooks";
import { count } from "common/format.js";
import { tags } from "common/view.js";
import { Problem, call } from "page/api.js";

const { button, dialog, div, h2, p } = tags;

export function CancelButton({ job, done }) {
  const question = useRef();
  const [failure, setFailure] = useState();
  const over = job.ended_at !== undefined || job.cancelling;
  const ask = () => {
    setFailure();
    if (!over) question.current.showModal();
  };
  const cancel = async () => {
    try {
      await call(`/jobs/${job.id}`, { method: "DELETE" });
      question.current?.close();
      done();
    } catch (error) {
      setFailure(
        error instanceof Problem ? error.message : "The server did not answer. Try again.",
      );
    }
  };
  const { running } = job.tasks;
  return [
    button({ "aria-disabled": over, onClick: ask }, "Cancel job"),
    dialog(
      { ref: question, class: "card", "aria-labelledby": "question" },
      h2({ id: "question" }, `Cancel job ${job.id}, ${job.name}?`),
      p(
        { class: "muted" },
        running > 0
          ? `Its ${count(running, "running task")} will be signalled, and killed after the grace period.`
          : "It has no task running, and none will start.",
      ),
      failure && p({ class: "problem", role: "alert" }, failure),
      div(
        { class: "tools" },
        button({ autofocus: true, onClick: () => question.current.close() }, "Keep it"),
        button({ class: "danger", onClick: cancel }, "Cancel it"),
      ),
    ),
  ];
}
