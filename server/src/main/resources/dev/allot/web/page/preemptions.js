// The ledger, live and filtered by the server.
import { h } from "preact";
import { REASONS, reasonLabel } from "common/ledger.js";
import { Preemptions } from "common/preemptions.js";
import { withQuery } from "common/route.js";
import { empty, segments, tags } from "common/view.js";
import { Pager, queueFilter } from "page/filters.js";
import { useLive } from "page/live.js";

const PAGE = 100;

const capital = (text) => text[0].toUpperCase() + text.slice(1);

export function PreemptionsView({ tree, route }) {
  const { queue = "", reason = "", job, cursor } = route.params;
  const filter = { queue, reason, job };
  const page = useLive(withQuery("/preemptions", { ...filter, cursor, limit: PAGE }));
  const sums = useLive(withQuery("/preemptions/sums", filter));
  const narrow = (changes) => route.set({ ...changes, cursor: "", plan: "" });
  const reasons = [["", "All"], ...REASONS.map((each) => [each, capital(reasonLabel(each))])];
  const nothing =
    queue || reason || job || cursor
      ? empty("No preemption matches")
      : empty(
          "Nothing has been preempted",
          "When a queue takes back room that it lent, the record appears here.",
        );
  return h(Preemptions, {
    tree,
    route,
    ledger: page.data?.preemptions ?? [],
    page: page.from,
    sums: sums.data?.queues,
    tools: [
      job &&
        tags.button(
          { title: "Show every job's", onClick: () => narrow({ job: "" }) },
          `Job ${job} ×`,
        ),
      segments("Reason", reasons, reason, (each) => narrow({ reason: each })),
      queueFilter(tree, queue, (each) => narrow({ queue: each })),
    ],
    pager: h(Pager, { cursor, next: page.data?.next, go: (to) => route.set({ cursor: to }) }),
    nothing: page.problem ? empty(page.problem) : page.data && nothing,
  });
}
