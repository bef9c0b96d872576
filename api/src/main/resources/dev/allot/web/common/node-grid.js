// The node map's tiles. They are one tab stop, and the arrow keys move among them.
import { Component, h } from "preact";
import { onKeys } from "common/hooks.js";
import { classes, tags } from "common/view.js";

const { div, h3, span } = tags;

/** Of ten thousand tiles, only those that changed are drawn again. */
class Tile extends Component {
  shouldComponentUpdate(next) {
    return Object.keys(next).some((name) => next[name] !== this.props[name]);
  }

  render({ name, figure, remark, standing, fill, named, selected, entry }) {
    const picture = { backgroundImage: fill };
    return div(
      {
        class: classes("node", standing),
        role: "option",
        tabindex: entry ? 0 : -1,
        title: `${name}: ${figure}\n${remark}`.trim(),
        "aria-selected": selected,
        "data-node": name,
        style: named ? undefined : picture,
      },
      named && [
        span({ class: "name" }, name),
        span({ class: "fill", style: picture }),
        span({ class: "figure" }, figure),
        remark && span({ class: "remark" }, remark),
      ],
    );
  }
}

/** The tile in the next row up or down that is nearest to straight above or below. */
function inNextRow(tiles, index, step) {
  const from = tiles[index].getBoundingClientRect();
  let best;
  for (let i = index + step; tiles[i]; i += step) {
    const box = tiles[i].getBoundingClientRect();
    if ((box.top - from.top) * step < from.height / 2) continue;
    if (best && Math.abs(box.top - best.top) > from.height / 2) break;
    const distance = Math.abs(box.left - from.left);
    if (!best || distance < best.distance) best = { index: i, top: box.top, distance };
  }
  return best?.index;
}

const moveBy = (choose) => (event) => {
  const tiles = [...event.currentTarget.querySelectorAll(".node")];
  tiles[choose(tiles, tiles.indexOf(event.target))]?.focus();
};

const onKeyDown = onKeys({
  ArrowLeft: moveBy((_, index) => index - 1),
  ArrowRight: moveBy((_, index) => index + 1),
  ArrowUp: moveBy((tiles, index) => inNextRow(tiles, index, -1)),
  ArrowDown: moveBy((tiles, index) => inNextRow(tiles, index, 1)),
  Home: moveBy(() => 0),
  End: moveBy((tiles) => tiles.length - 1),
});

export function NodeGrid({ groups, named, selected, select }) {
  const isShown = groups.some(({ tiles }) => tiles.some((tile) => tile.name === selected));
  const entry = isShown ? selected : groups[0].tiles[0].name;
  const tile = (each) =>
    h(Tile, {
      ...each,
      key: each.name,
      named,
      selected: each.name === selected,
      entry: each.name === entry,
    });
  return div(
    {
      class: classes("map", named ? "named" : "dense"),
      role: "listbox",
      "aria-label": "Nodes",
      onKeyDown,
      onfocusin: (event) => select(event.target.dataset.node),
    },
    groups.map(({ title, tiles }) =>
      div(
        { key: title, class: "group", role: "group", "aria-label": title || "All nodes" },
        title && h3({ "aria-hidden": true }, title),
        div({ class: "grid" }, tiles.map(tile)),
      ),
    ),
  );
}
