// Entries of the ledger, each of which opens to its victims and the shares at that moment.
import { Fragment, h } from "preact";
import { bullet, bulletKey } from "common/bullet.js";
import {
  allWork,
  amount,
  amounts,
  count,
  duration,
  number,
  of,
  resourceLabel,
  resourcesIn,
  work,
} from "common/format.js";
import { useSteadyRows } from "common/hooks.js";
import { lostBy, lostSeconds, reasonsOf, resultBadge } from "common/ledger.js";
import { JobName, Time, classes, dataTable, none, swatch, tags } from "common/view.js";

const { button, div, p, span, td, tr } = tags;

const COLUMNS = ["Time", "Victims", "", "Claimant or cause", "Reason", "#Work lost", "Outcome"];
const MOST_VICTIMS = 50;

const party = (tree, { job, name, queue }, more) =>
  div(
    { class: "party" },
    swatch(tree.colour(queue)),
    h(JobName, { job, name }),
    span({ class: "muted" }, queue, more),
  );

/** Lost work is summed up in one resource, the scarcest that was lost. */
export function lostCell(lost) {
  const [resource] = resourcesIn(lost);
  return td(
    { class: "number", title: allWork(lost) },
    resource ? work(resource, lost[resource]) : none(),
  );
}

function victimsTable(tree, victims) {
  const rows = victims
    .slice(0, MOST_VICTIMS)
    .map((victim) =>
      tr(
        td(party(tree, victim)),
        td({ class: "number" }, victim.task),
        td(victim.node),
        td(amounts(victim.resources)),
        td(victim.outcome ?? ["on notice until ", h(Time, { at: victim.kill_at })]),
        td(
          { class: "number" },
          victim.outcome === "preempted" ? duration(lostSeconds(victim)) : none(),
        ),
      ),
    );
  return [
    dataTable(["Victim", "#Task", "Node", "Held", "Ended as", "#Time lost"], rows),
    victims.length > MOST_VICTIMS &&
      p({ class: "muted" }, `and ${number(victims.length - MOST_VICTIMS)} more`),
  ];
}

function standingsTable(tree, { standings, victims }) {
  const [resource = "cpu"] = resourcesIn(victims[0]?.resources ?? {});
  const figures = standings.map((standing) => ({
    queue: standing.queue,
    use: of(standing.use, resource),
    guarantee: of(standing.guarantee, resource),
    fairShare: of(standing.fair_share, resource),
  }));
  const scale =
    Math.max(...figures.flatMap(({ use, guarantee, fairShare }) => [use, guarantee, fairShare])) *
    1.05;
  const rows = figures.map((each) =>
    tr(
      td(each.queue),
      td({ class: "bar" }, bullet(each, resource, scale, tree.colour(each.queue))),
      [each.use, each.guarantee, each.fairShare].map((value) =>
        td({ class: "number" }, amount(resource, value)),
      ),
    ),
  );
  return [
    dataTable(
      [`${resourceLabel(resource)} just before`, "", "#Use", "#Guarantee", "#Fair share"],
      rows,
    ),
    bulletKey("waiting", "limit"),
  ];
}

function entryRows(tree, entry, open, toggle) {
  const { victims } = entry;
  const otherJobs = new Set(victims.map((victim) => victim.job)).size - 1;
  const more = `${otherJobs > 0 ? ` and ${count(otherJobs, "other job")}` : ""} · ${count(victims.length, "task")}`;
  const delay =
    entry.result === "started" &&
    span({ class: "muted" }, ` after ${duration(entry.settled_at - entry.at)}`);
  return h(
    Fragment,
    { key: entry.plan },
    tr(
      { class: classes("entry", open && "open"), "data-plan": entry.plan },
      td(
        button(
          { class: "plain opener", "aria-expanded": open, onClick: toggle },
          span({ class: "twisty" }),
          h(Time, { at: entry.at }),
        ),
      ),
      td(victims.length > 0 && party(tree, victims[0], more)),
      td({ class: "faint" }, entry.claimant && "→"),
      entry.claimant
        ? td(party(tree, entry.claimant))
        : td({ class: "cause" }, entry.cause),
      td(reasonsOf(entry)),
      lostCell(lostBy(victims)),
      td(resultBadge(entry), delay),
    ),
    open &&
      tr(
        { class: "entry-details" },
        td(
          { colspan: COLUMNS.length },
          div(
            { class: "halves" },
            div(victimsTable(tree, victims)),
            entry.standings?.length > 0 && div(standingsTable(tree, entry)),
          ),
        ),
      ),
  );
}

export function LedgerTable({ entries, tree, selected, select }) {
  const { ref, rows } = useSteadyRows(entries, (entry) => entry.plan);
  const draw = (entry) => {
    const open = entry.plan === selected;
    return entryRows(tree, entry, open, () => select(open ? "" : entry.plan));
  };
  return dataTable(COLUMNS, rows.map(draw), { ref });
}
