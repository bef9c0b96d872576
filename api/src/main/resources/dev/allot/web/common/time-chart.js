// A chart of amounts over time, with a legend that reads out the values under the cursor.
import uPlot from "uplot";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { amount, isBytes, timeTicks } from "common/format.js";
import { onKeys, useSize } from "common/hooks.js";
import { useTheme } from "common/theme.js";
import { Setting, none, swatch, tags } from "common/view.js";

const { div, li, span, ul } = tags;

const BYTE_STEPS = Array.from({ length: 64 }, (_, power) => 2 ** power);
const DASHES = { dashed: [6, 4], dotted: [2, 3] };

/** A canvas cannot read variables, so the style sheet is asked what a colour comes to. */
function resolve(element, colour) {
  element.style.outlineColor = colour;
  return getComputedStyle(element).outlineColor;
}

function seriesOptions(element, { colour, kind }) {
  const paint = resolve(element, colour);
  const look = {
    layer: { fill: paint, stroke: resolve(element, "var(--surface)"), width: 1 },
    area: {
      fill: resolve(element, `color-mix(in srgb, ${colour} 30%, var(--surface))`),
      stroke: paint,
      width: 2,
    },
    wash: { fill: paint, width: 0 },
  }[kind] ?? { stroke: paint, width: 1.5, dash: DASHES[kind]?.map((n) => n * devicePixelRatio) };
  return { ...look, paths: uPlot.paths.stepped({ align: 1 }), points: { show: false } };
}

function options(element, { series, resource, clock, top, onCursor }) {
  const axis = {
    stroke: resolve(element, "var(--muted)"),
    font: `11px ${getComputedStyle(element).fontFamily}`,
    ticks: { show: false },
    grid: { stroke: resolve(element, "var(--line-soft)"), width: 1 },
  };
  const ticks = (plot) => timeTicks(clock, plot.scales.x.min, plot.scales.x.max, plot.width - 70);
  return {
    width: element.clientWidth,
    height: element.clientHeight,
    padding: [8, 22, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range: (_, from, to) => [Math.min(from, to - 1), to] },
      y: { range: () => [0, top.current * 1.06 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        grid: { show: false },
        splits: (plot) => ticks(plot).map((tick) => tick.at),
        values: (plot) => ticks(plot).map((tick) => tick.label),
      },
      {
        ...axis,
        size: isBytes(resource) ? 66 : 56,
        ...(isBytes(resource) && { incrs: BYTE_STEPS }),
        values: (_, splits) => splits.map((value) => amount(resource, value)),
      },
    ],
    series: [{}, ...series.map((each) => seriesOptions(element, each))],
    hooks: { setCursor: [(plot) => onCursor(plot.cursor.idx ?? null)] },
  };
}

/**
 * Each of `series` is `{ label, colour, kind, values, drawn }`, where `drawn` replaces the values in
 * the picture, as in a stack. Later ones are drawn over earlier ones and listed before them.
 */
export function TimeChart({ label, resource, times, series, highest }) {
  const { clock } = useContext(Setting);
  const theme = useTheme();
  const [ref, size] = useSize();
  const [cursor, setCursor] = useState(null);
  const plot = useRef();
  const top = useRef();
  top.current = highest;
  const data = [times, ...series.map((each) => each.drawn ?? each.values)];
  const looks = series.map((each) => each.colour + each.kind).join();

  useLayoutEffect(() => {
    const settings = options(ref.current, { series, resource, clock, top, onCursor: setCursor });
    plot.current = new uPlot(settings, data, ref.current);
    return () => plot.current.destroy();
  }, [looks, resource, theme]);
  useLayoutEffect(() => plot.current.setData(data), [times, series]);
  useLayoutEffect(() => {
    if (size.width > 0) plot.current.setSize(size);
  }, [size]);

  const last = times.length - 1;
  const index = Math.min(cursor ?? last, last);
  const moveTo = (target) => {
    const at = times[Math.max(0, Math.min(last, target))];
    plot.current.setCursor({ left: plot.current.valToPos(at, "x"), top: 1 });
  };
  const stride = (event) => (event.shiftKey ? 10 : 1);
  return div(
    { class: "chart" },
    div({
      ref,
      class: "plot",
      tabindex: 0,
      role: "img",
      "aria-label": `${label}. The arrow keys move through time.`,
      onKeyDown: onKeys({
        ArrowLeft: (event) => moveTo(index - stride(event)),
        ArrowRight: (event) => moveTo(index + stride(event)),
        Home: () => moveTo(0),
        End: () => moveTo(last),
      }),
      onBlur: () => plot.current.setCursor({ left: -10, top: -10 }),
    }),
    ul(
      { class: "legend", "aria-live": ref.current?.matches(":focus-visible") ? "polite" : "off" },
      series
        .toReversed()
        .map(({ label, colour, kind, values }) =>
          li(
            swatch(colour, kind),
            label,
            span(
              { class: "value" },
              values[index] === null ? none() : amount(resource, values[index]),
            ),
          ),
        ),
    ),
    cursor !== null && span({ class: "when time" }, clock.short(times[index])),
  );
}
