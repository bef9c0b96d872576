// The ledger as a timeline, a list and sums by queue.
import { h } from "preact";
import { count, number } from "common/format.js";
import { LedgerTable, lostCell } from "common/ledger-table.js";
import { merged } from "common/ledger.js";
import { Timeline } from "common/timeline.js";
import { card, dataTable, none, swatch, tags } from "common/view.js";

const { div, td, tr } = tags;

const MOST_SUMS = 20;
const SUM_COLUMNS = [
  "Queue",
  "#Tasks lost",
  "#Work lost",
  "#Tasks taken",
  "#Work taken",
  "#Fruitless",
];

function sumsCard(tree, sums) {
  const figure = (value) => td({ class: "number" }, value > 0 ? number(value) : none());
  const rows = sums
    .toSorted((a, b) => b.suffered + b.caused - a.suffered - a.caused)
    .slice(0, MOST_SUMS)
    .sort((a, b) => (a.queue < b.queue ? -1 : 1))
    .map((sum) =>
      tr(
        { key: sum.queue },
        td(div({ class: "party" }, swatch(tree.colour(sum.queue)), sum.queue)),
        figure(sum.suffered),
        lostCell(sum.lost_suffered),
        figure(sum.caused),
        lostCell(sum.lost_caused),
        figure(sum.fruitless),
      ),
    );
  const note =
    sums.length > MOST_SUMS && `the ${MOST_SUMS} most involved of ${count(sums.length, "queue")}`;
  return card({ title: "Totals by queue", note, class: "sums" }, dataTable(SUM_COLUMNS, rows));
}

/** `page` names the entries; when it changes they are replaced even while they are being read. */
export function Preemptions({ tree, ledger, page, sums, route, note, tools, pager, nothing }) {
  const entries = merged(ledger);
  const selected = route.params.plan;
  const select = (plan) => route.set({ plan });
  const reveal = (plan) => {
    select(plan);
    requestAnimationFrame(() =>
      document.querySelector(".entry-details")?.scrollIntoView({ block: "nearest" }),
    );
  };
  const any = entries.length > 0;
  return [
    card(
      { title: "Preemptions", note, tools },
      any ? h(Timeline, { entries, tree, selected, select: reveal }) : nothing,
    ),
    any &&
      card(
        { title: "Ledger", note: "newest first", class: "ledger" },
        h(LedgerTable, { key: page, entries, tree, selected, select }),
        pager,
      ),
    sums?.length > 0 && sumsCard(tree, sums),
  ];
}
