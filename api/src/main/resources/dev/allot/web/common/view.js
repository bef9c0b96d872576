// The few words that every view is written in. Text is only ever a child or an attribute.
import { createContext, h, isValidElement } from "preact";
import { useContext } from "preact/hooks";

const isProps = (value) =>
  value !== null && typeof value === "object" && !Array.isArray(value) && !isValidElement(value);

/** A function for every element: `div({ class: "card" }, ...children)`; attributes are optional. */
export const tags = new Proxy(
  {},
  {
    get:
      (_, name) =>
      (...parts) =>
        isProps(parts[0]) ? h(name, ...parts) : h(name, null, ...parts),
  },
);

const { a, button, div, h2, header, img, p, section, span, table, tbody, th, thead, tr } = tags;

/** What differs between the live page and a report: `{ clock, jobHref }`. */
export const Setting = createContext();

export const classes = (...names) => names.filter(Boolean).join(" ");

export const percent = (part, whole) => `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%`;

export const brand = () =>
  span(
    { class: "brand" },
    img({ src: document.querySelector("link[rel=icon]").href, alt: "", width: 17, height: 17 }),
    "Allot",
  );

export function card({ title, note, tools, class: extra }, ...content) {
  return section(
    { class: classes("card", extra), "aria-label": title },
    header(
      h2(title),
      note && span({ class: "note" }, note),
      tools && div({ class: "tools" }, tools),
    ),
    ...content,
  );
}

export const empty = (headline, ...advice) =>
  div({ class: "empty" }, p({ class: "headline" }, headline), advice.length > 0 && p(...advice));

/** One choice among a few; `options` are `[value, label]` pairs. */
export function segments(label, options, chosen, choose) {
  return div(
    { class: "segments", role: "group", "aria-label": label },
    options.map(([value, text]) =>
      button({ key: value, "aria-pressed": value === chosen, onClick: () => choose(value) }, text),
    ),
  );
}

/** A heading that starts with `#` is over numbers. */
export const headings = (names) =>
  thead(
    tr(
      names.map((name) =>
        th(
          { scope: "col", class: classes(name.startsWith("#") && "number") },
          name.replace("#", ""),
        ),
      ),
    ),
  );

export const dataTable = (names, rows, body = {}) =>
  div({ class: "scroll" }, table(headings(names), tbody(body, rows)));

export const swatch = (colour, kind) =>
  span({ class: classes("swatch", kind), style: { "--colour": colour }, "aria-hidden": true });

/** A state, in a word and a shape as well as a colour. Tones: good, busy, idle, warn, bad, off. */
export const badge = (tone, text) => span({ class: `badge ${tone}` }, text);

export const none = () => span({ class: "faint" }, "–");

export function JobName({ job, name }) {
  const href = useContext(Setting).jobHref?.(job);
  return href ? a({ href, class: "name", title: name }, name) : span({ class: "name" }, name);
}

export function Time({ at }) {
  const { clock } = useContext(Setting);
  return span({ class: "time", title: clock.full(at) }, clock.short(at));
}
