// Amounts, spans and times as people read them.

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const FIRST = ["gpu", "cpu", "memory"];
const LABELS = new Map([
  ["cpu", "CPU"],
  ["gpu", "GPU"],
  ["memory", "Memory"],
  ["disk", "Disk"],
]);
const SPANS = [
  ["d", 86400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
];

const coarse = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const fine = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const isBytes = (resource) => resource === "memory" || resource === "disk";

export const number = (value) => (value >= 100 ? coarse : fine).format(value);

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const words = (constant) => constant.replaceAll("_", " ");

export const resourceLabel = (resource) => LABELS.get(resource) ?? resource;

/** Users name resources, and `constructor` is a fair name. */
export const entry = (record, name) => (Object.hasOwn(record, name) ? record[name] : undefined);

export const of = (amounts, resource) => entry(amounts, resource) ?? 0;

/** The names in some amounts, the scarcest kind first. */
export function resourcesIn(amounts) {
  const names = Object.keys(amounts);
  return [
    ...FIRST.filter((name) => names.includes(name)),
    ...names.filter((name) => !FIRST.includes(name)),
  ];
}

export function amount(resource, value) {
  if (!isBytes(resource) || value === 0) return number(value);
  const power = Math.max(0, Math.min(Math.floor(Math.log2(value) / 10), BYTE_UNITS.length - 1));
  return `${number(value / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

export const quantity = (resource, value) =>
  resource === "memory"
    ? amount(resource, value)
    : `${amount(resource, value)} ${resourceLabel(resource)}`;

export const amounts = (values) =>
  resourcesIn(values)
    .map((resource) => quantity(resource, values[resource]))
    .join(" · ");

/** Resource-seconds, such as `1.5 GPU·h`. */
export function work(resource, seconds) {
  const perUnit = isBytes(resource) ? seconds / 2 ** 30 : seconds;
  const [unit, size] = perUnit >= 3600 ? ["h", 3600] : perUnit >= 60 ? ["min", 60] : ["s", 1];
  return `${number(perUnit / size)} ${isBytes(resource) ? "GiB" : resourceLabel(resource)}·${unit}`;
}

export const allWork = (lost) =>
  resourcesIn(lost)
    .map((resource) => work(resource, lost[resource]))
    .join(", ");

/** The two largest units, such as `1h 30m`. */
export function duration(seconds) {
  if (seconds < 10) return `${Math.max(0, Math.round(seconds * 10) / 10)}s`;
  const whole = Math.round(seconds);
  const first = SPANS.findIndex(([, size]) => whole >= size);
  const [[unit, size], [smallUnit, smallSize] = []] = SPANS.slice(first);
  const rest = smallUnit ? Math.floor((whole % size) / smallSize) : 0;
  return `${Math.floor(whole / size)}${unit}${rest ? ` ${rest}${smallUnit}` : ""}`;
}

function dates(options) {
  const format = new Intl.DateTimeFormat(undefined, { hourCycle: "h23", ...options });
  return (at) => format.format(at * 1000);
}
const toMinute = dates({ hour: "2-digit", minute: "2-digit" });
const toSecond = dates({ hour: "2-digit", minute: "2-digit", second: "2-digit" });
const withDay = dates({ month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
const isToday = (at) => new Date(at * 1000).toDateString() === new Date().toDateString();

/** Times on a live cluster. `offset` moves an axis's ticks to round local times. */
export const wallClock = {
  short: (at) => (isToday(at) ? toSecond(at) : withDay(at)),
  full: dates({ dateStyle: "medium", timeStyle: "long" }),
  tick: (at, step) => (step < 60 ? toSecond : step < 6 * 3600 ? toMinute : withDay)(at),
  offset: (at) => -60 * new Date(at * 1000).getTimezoneOffset(),
};

/** Every unit down to the second, so that times close together read differently: `1h 2s`. */
function sinceStart(at) {
  const parts = SPANS.map(([unit, size], i) => {
    const whole = Math.floor((i === 0 ? at : at % SPANS[i - 1][1]) / size);
    return whole > 0 && `${whole}${unit}`;
  });
  return parts.filter(Boolean).join(" ") || "0s";
}

/** Times since the start of a simulation. */
export const virtualClock = {
  short: sinceStart,
  full: (at) => `${at} s from the start`,
  tick: sinceStart,
  offset: () => 0,
};

const TICK_STEPS = [
  1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200,
];
const TICK_PIXELS = 76;

/** Round times between two, as many as fit in a width. */
export function timeTicks(clock, from, to, width) {
  const least = ((to - from) * TICK_PIXELS) / Math.max(width, TICK_PIXELS);
  const step = TICK_STEPS.find((size) => size >= least) ?? Math.ceil(least / 86400) * 86400;
  const offset = clock.offset(from);
  const ticks = [];
  for (let at = Math.ceil((from + offset) / step) * step - offset; at <= to; at += step) {
    ticks.push({ at, label: clock.tick(at, step) });
  }
  return ticks;
}
