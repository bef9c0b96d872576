// A simulation's report: the live page's views, one below the other, over data in the file.
import { h, render } from "preact";
import { count, duration, number, entry, virtualClock } from "common/format.js";
import { NodeMap } from "common/node-map.js";
import { Overview, choiceOf } from "common/overview.js";
import { Preemptions } from "common/preemptions.js";
import { useRoute } from "common/route.js";
import { ThemeButton } from "common/theme.js";
import { Tree } from "common/tree.js";
import { Setting, badge, brand, card, empty, tags } from "common/view.js";
import { whyWaiting } from "common/waiting.js";

const { button, div, footer, h1, h3, header, li, main, p, span, ul } = tags;

const ENTRIES_AT_A_TIME = 100;

const data = JSON.parse(document.getElementById("data").textContent);
const rank = new Map(data.busiest.toReversed().map((path, i) => [path, i + 1]));
const tree = new Tree(data.queues, (queue) => rank.get(queue.path) ?? 0);

function verdict() {
  const { checks, failures } = data;
  if (checks === 0) return false;
  return failures.total > 0
    ? badge("bad", `${number(failures.total)} of ${count(checks, "check")} failed`)
    : badge("good", `${count(checks, "check")} passed`);
}

const partOf = ({ shown, total }, which) =>
  shown.length < total && `the ${which} ${number(shown.length)} of ${number(total)}`;

const describeFailure = ({ at, line, check, message }) =>
  `Line ${line}, ${check}, at ${duration(at)}: ${message}`;

const notes = (title, some, describe = String) =>
  some.total > 0 &&
  card(
    { title, note: partOf(some, "first") },
    ul(
      { class: "body notes" },
      some.shown.map((text) => li(describe(text))),
    ),
  );

function waiting() {
  const jobs = Object.entries(data.waiting);
  const explain = ([job, why]) => div({ class: "waiter" }, h3(job), whyWaiting(why));
  return (
    jobs.length > 0 &&
    card({ title: "Still waiting at the end" }, div({ class: "body" }, jobs.map(explain)))
  );
}

function preemptions(route) {
  const { shown } = data.preemptions;
  const most = Number(route.params.entries) || ENTRIES_AT_A_TIME;
  const entries = shown.slice(0, most);
  const more = () => route.set({ entries: most * 2 });
  return h(Preemptions, {
    tree,
    route,
    ledger: entries,
    page: most,
    sums: data.sums.queues,
    note: partOf({ ...data.preemptions, shown: entries }, "last"),
    pager: entries.length < shown.length && footer(button({ onClick: more }, "Show earlier ones")),
    nothing: empty("Nothing was preempted"),
  });
}

function Report() {
  const route = useRoute();
  const { resource } = choiceOf(tree, route.params);
  const charts = {
    history: entry(data.history, resource),
    missing: ["No history", `A report charts its ${number(data.busiest.length)} busiest queues.`],
  };
  return [
    header(
      { class: "top" },
      div(
        { class: "row" },
        brand(),
        span({ class: "muted" }, "Simulation"),
        div({ class: "end" }, h(ThemeButton)),
      ),
    ),
    main(
      div(
        { class: "about" },
        h1(data.about || "Simulation"),
        p(
          `Figures are those at the end, after ${duration(data.until)} of simulated time.`,
          verdict(),
        ),
      ),
      notes("Failed checks", data.failures, describeFailure),
      h(Overview, { tree, route, charts }),
      preemptions(route),
      waiting(),
      h(NodeMap, { tree, nodes: data.nodes, route }),
      notes("Refused jobs", data.rejected),
      notes("Warnings", data.warnings),
    ),
  ];
}

render(
  h(Setting.Provider, { value: { clock: virtualClock } }, h(Report)),
  document.getElementById("app"),
);
